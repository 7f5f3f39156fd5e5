#include "app/document/option_edits.h"

#include "core/planning/search/runtime_table.h"

namespace arenascope {

PlanOptions withRuntime(PlanOptions options, Runtime current, Runtime wanted) {
    const RuntimeEntry& entry = runtimeEntry(wanted);
    options.runtime = current;
    options = onRuntime(std::move(options), wanted);
    options.keepInput = options.keepInput && entry.keepsInput;
    if (!entry.trainsParts) {
        std::ranges::for_each(options.trainableOps, [](auto& trained) { trained.second = TrainedPart::All; });
    }
    return entry.trains ? options : withMode(std::move(options), wanted, Mode::Inference);
}

PlanOptions withMode(PlanOptions options, Runtime current, Mode wanted) {
    options.mode = wanted;
    if (wanted == Mode::Training) {
        options.executor = Executor::Linear;
        return runtimeEntry(current).trains ? options
                                            : withRuntime(std::move(options), current, Runtime::Ideal);
    }
    options.trainLayers.reset();
    options.trainableOps.clear();
    options.loss.reset();
    options.optimizer.reset();
    options.microBatch.reset();
    options.layerScope = options.recompute = false;
    return options;
}

PlanOptions withTrained(PlanOptions options, TrainableOps trained, OperatorIndex op,
                        std::optional<TrainedPart> part) {
    if (part) {
        trained[op] = *part;
    } else {
        trained.erase(op);
    }
    require(!trained.empty(), "training needs one operator at least; tick another one first");
    options.trainLayers.reset();
    options.trainableOps = std::move(trained);
    return options;
}

}  // namespace arenascope
