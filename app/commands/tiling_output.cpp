#include "app/commands/tiling_output.h"

#include "core/base/text.h"

namespace arenascope {

void printTilingNotes(const TilingFront& front) {
    const TilingPoint& chosen = front.points[front.chosen];
    if (!chosen.isTiled) {
        fmt::print("Not tiled. {}\n",
                   front.refusal.empty()
                       ? "No tiling was found that saves clearly more than its operators add to the tail."
                       : front.refusal);
        return;
    }
    if (!chosen.addedOperators.empty()) {
        fmt::print("The firmware must now also register {}.\n", fmt::join(chosen.addedOperators, ", "));
    }
    fmt::print(
        "Keep the offline plan in the file: without it, a tiled model may need more than the original.\n");
    fmt::print("\n  {:>13} {:>11} {:>10}\n", "required", "extra work", "operators");
    for (const TilingPoint& point : front.points) {
        const std::string_view note = point.isLoop ? "   a loop" : point.isTiled ? "" : "   not tiled";
        fmt::print("  {:>13} {:>9.1f} % {:>10}{}\n", groupedDigits(point.figures.arena.value),
                   100 * point.extraWork, point.figures.operators,
                   fmt::format("{}{}", note, &point == &chosen ? "   written" : ""));
    }
    fmt::print("--budget picks the least work that fits.\n");
    if (!front.options.device.sdk) {
        fmt::print(
            "The file suits every SDK. With --sdk, a loop is tried too where yours has the operators.\n");
    }
}

}  // namespace arenascope
