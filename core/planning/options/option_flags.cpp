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
    flags.value("--runtime", options.runtime.name);
    if (!options.runtime.name ||
        options.runtime.planner != defaultPlanner(*options.runtime.name, options.runtime.overlap)) {
        flags.value("--planner", options.runtime.planner);
    }
    flags.toggle("--executor dataflow", options.runtime.executor == Executor::Dataflow);
    flags.text("--signature", options.shapes.signature);
    for (const auto& [input, shape] : options.shapes.inputs) {
        flags.text("--shape", fmt::format("{}={}", input, fmt::join(shape, "x")));
    }
    flags.toggle("--mode training", options.training.mode == Mode::Training);
    flags.value("--batch", options.shapes.batch);
    flags.value("--loss", options.training.loss);
    flags.value("--optimizer", options.training.optimizer);
    if (options.training.trainableOps.empty()) {
        flags.value("--train-layers", options.training.trainLayers);
    }
    flags.text("--trainable-ops", trainableOpsText(options.training.trainableOps));
    flags.value("--alignment", options.runtime.alignment);
    flags.value("--heap-header", options.runtime.heapHeader);
    for (const auto& [op, size] : options.runtime.scratch) {
        flags.text("--scratch", fmt::format("{}={}", op, size));
    }
    flags.value("--persistent", options.runtime.persistent);
    flags.toggle("--keep-input", options.runtime.keepInput);
    flags.toggle("--layer-scope", options.training.layerScope);
    flags.toggle("--overlap", options.runtime.overlap);
    flags.value("--micro-batch", options.training.microBatch);
    flags.toggle("--recompute", options.training.recompute);
    // How much is recomputed depends on the room that there is.
    if (options.training.recompute && options.budget.ram) {
        flags.value("--budget", std::optional(std::max(*options.budget.ram - options.budget.reserve, 0_B)));
    }
    return flags.joined();
}

}  // namespace arenascope
