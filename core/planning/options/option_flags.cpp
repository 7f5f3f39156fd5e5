#include "core/planning/options/option_flags.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/ir/training_graph.h"
#include "core/planning/search/runtime_table.h"

namespace arenascope {
namespace {

class FlagList {
public:
    void toggle(std::string_view flag, bool isSet) {
        if (isSet) {
            words_.emplace_back(flag);
        }
    }

    void text(std::string_view flag, std::string_view value) {
        if (!value.empty()) {
            words_.push_back(fmt::format("{} {}", flag, shellWord(value)));
        }
    }

    template <typename Value>
    void value(std::string_view flag, const std::optional<Value>& given) {
        if constexpr (NamedEnum<Value>) {
            text(flag, given ? nameOf(*given) : "");
        } else {
            text(flag, given ? fmt::format("{}", *given) : "");
        }
    }

    [[nodiscard]] std::string joined() const { return fmt::format("{}", fmt::join(words_, " ")); }

private:
    std::vector<std::string> words_;
};

}  // namespace

std::string shellWord(std::string_view text) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-=:,./").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, isPlain)) {
        return std::string(text);
    }
    std::string quoted = "'";
    for (const char letter : printable(text)) {
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return quoted + "'";
}

std::string flagsOf(const PlanOptions& options) {
    FlagList flags;
    flags.value("--runtime", options.runtime);
    if (!options.runtime || options.planner != defaultPlanner(*options.runtime, options.overlap)) {
        flags.value("--planner", options.planner);
    }
    flags.toggle("--executor dataflow", options.executor == Executor::Dataflow);
    flags.text("--signature", options.signature);
    for (const auto& [input, shape] : options.shapes) {
        flags.text("--shape", fmt::format("{}={}", input, fmt::join(shape, "x")));
    }
    flags.toggle("--mode training", options.mode == Mode::Training);
    flags.value("--batch", options.batch);
    flags.value("--loss", options.loss);
    flags.value("--optimizer", options.optimizer);
    if (options.trainableOps.empty()) {
        flags.value("--train-layers", options.trainLayers);
    }
    flags.text("--trainable-ops", trainableOpsText(options.trainableOps));
    flags.value("--alignment", options.alignment);
    flags.value("--heap-header", options.heapHeader);
    for (const auto& [op, size] : options.scratch) {
        flags.text("--scratch", fmt::format("{}={}", op, size));
    }
    flags.value("--persistent", options.persistent);
    flags.toggle("--keep-input", options.keepInput);
    flags.toggle("--layer-scope", options.layerScope);
    flags.toggle("--overlap", options.overlap);
    flags.value("--micro-batch", options.microBatch);
    flags.toggle("--recompute", options.recompute);
    // How much is recomputed depends on the room that there is.
    if (options.recompute && options.budget) {
        flags.value("--budget", std::optional(std::max(*options.budget - options.reserve, 0_B)));
    }
    return flags.joined();
}

}  // namespace arenascope
