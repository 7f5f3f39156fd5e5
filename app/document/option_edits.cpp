#include "app/document/option_edits.h"

#include "core/planning/search/runtime_table.h"

namespace arenascope {

PlanOptions withRuntime(PlanOptions options, Runtime current, Runtime wanted) {
    const RuntimeEntry& entry = runtimeEntry(wanted);
    options.runtime.name = current;
    options = onRuntime(std::move(options), wanted);
    options.runtime.keepInput = options.runtime.keepInput && entry.keepsInput;
    if (!entry.trainsParts) {
        std::ranges::for_each(options.training.trainableOps,
                              [](auto& trained) { trained.second = TrainedPart::All; });
    }
    return entry.trains ? options : withMode(std::move(options), wanted, Mode::Inference);
}

PlanOptions withMode(PlanOptions options, Runtime current, Mode wanted) {
    options.training.mode = wanted;
    if (wanted == Mode::Training) {
        options.runtime.executor = Executor::Linear;
        return runtimeEntry(current).trains ? options
                                            : withRuntime(std::move(options), current, Runtime::Ideal);
    }
    options.training.trainLayers.reset();
    options.training.trainableOps.clear();
    options.training.loss.reset();
    options.training.optimizer.reset();
    options.training.microBatch.reset();
    options.training.layerScope = options.training.recompute = false;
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
    options.training.trainLayers.reset();
    options.training.trainableOps = std::move(trained);
    return options;
}

}  // namespace arenascope
