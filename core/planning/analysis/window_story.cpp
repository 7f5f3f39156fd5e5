#include "core/planning/analysis/window_story.h"

#include "core/planning/analysis/labels.h"
#include "core/planning/checking/windows.h"

namespace arenascope {

std::string whyTheseRows(const Plan& plan, BufferId window) {
    const Schedule& schedule = plan.schedule;
    const Buffer& buffer = schedule.buffers[window];
    if (!buffer.tensor.valid()) {
        return buffer.window->previous.valid() ? "The sums wait for the rest of their layer's input." : "";
    }
    const Range rows = rowsHeldBy(buffer);
    std::string text =
        fmt::format("It holds {}.", windowText(plan, window).empty() ? "all of its rows" : rowsText(rows));
    if (rows.begin > 0) {
        text += " Nothing needs the rows above any more.";
    }
    if (buffer.held().end < buffer.window->tensorSize) {
        text += " Those below are not made yet.";
    }
    if (const StepIndex reader = lastNeedOf(plan, window); reader.valid()) {
        const Step& step = schedule.steps[reader];
        text += fmt::format(" Row {} stays until step {}, where {} reads it for its {}.", rows.begin, reader,
                            plan.labels().ofStep(step), rowsText(step.rows.value_or(Range())));
    }
    if (buffer.window->previous.valid()) {
        if (const Move move = moveInto(plan, window); move.from != move.to) {
            text += fmt::format(" Before step {}, {} of it were moved {} to make room.", buffer.first,
                                roundedSize(move.size), move.to > move.from ? "up" : "down");
        }
    }
    return text;
}

std::vector<BufferId> windowsAlive(const Plan& plan, StepIndex step) {
    std::vector<BufferId> windows;
    for (const BufferId id : plan.schedule.buffers.indexes()) {
        if (const Buffer& buffer = plan.schedule.buffers[id]; buffer.window && buffer.aliveAt(step)) {
            windows.push_back(id);
        }
    }
    std::ranges::sort(windows, std::greater{}, [&](BufferId id) { return plan.offsets[id]; });
    return windows;
}

StepIndex lastNeedOf(const Plan& plan, BufferId window) {
    const Schedule& schedule = plan.schedule;
    const Buffer& buffer = schedule.buffers[window];
    const Bytes secondRow = buffer.window->rowSize * (rowsHeldBy(buffer).begin + 1);
    // Buffers come in the order of their first steps, and a row goes as soon as its last reader has run.
    BufferId holder = window;
    for (BufferId next = window + 1;
         schedule.buffers.has(next) && schedule.buffers[next].first <= schedule.buffers[holder].last + 1;
         ++next) {
        if (const auto& later = schedule.buffers[next].window;
            later && later->previous == holder && later->start < secondRow) {
            holder = next;
        }
    }
    const StepIndex last = schedule.buffers[holder].last;
    const auto readsIt = [&](const Operand& operand) {
        return operand.port == Port::Input && operand.buffer == holder;
    };
    return last.valid() && std::ranges::any_of(schedule.steps[last].operands, readsIt) ? last : StepIndex();
}

}  // namespace arenascope
