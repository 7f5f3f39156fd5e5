#pragma once

#include <functional>
#include <stop_token>

#include "core/planning/options/runtime_traits.h"
#include "core/planning/plan.h"
#include "core/planning/runtimes/device_log.h"
#include "core/planning/runtimes/ideal/training_agenda.h"
#include "core/planning/runtimes/shared_arena.h"

namespace arenascope {

/// How a long search is watched and stopped.
struct SearchControl {
    std::stop_token stop;
    std::function<void(double)> onProgress = [](double /*shareDone*/) {};
};

using TrainingScheduler = std::function<Schedule(const RecomputedOperators&)>;

/// What a runtime does. Each runtime's folder fills in its own.
struct RuntimeRules {
    /// The model has the shapes of one pass already, and the options have their defaults filled in. It reads
    /// neither the planner nor the budget.
    Schedule (*schedule)(const ModelPtr&, const PlanOptions&) = nullptr;

    /// The same by a search, which reads the budget. Null if there is nothing to search for.
    Schedule (*search)(const ModelPtr&, const PlanOptions&, const SearchControl&) = nullptr;
    /// For a runtime that may recompute: does the work that all its schedules of one training share.
    TrainingScheduler (*trainingScheduler)(const ModelPtr&, const PlanOptions&,
                                           const std::stop_token&) = nullptr;
    /// What it makes of the model as loaded, before the shapes are changed. Null if it takes it as it is.
    ModelPtr (*prepareModel)(const Model&, const PlanOptions&) = nullptr;
    /// Looks at the model as loaded, before its shapes are changed. May be null.
    std::optional<Finding> (*refusalOfFile)(const Model&, const Schedule&) = nullptr;

    /// The one arena of these plans' models, which start in this order on one device; one plan will do. Null
    /// if the runtime can neither share its arena nor split it.
    SharedArena (*shareArena)(std::span<const PlanPtr>) = nullptr;

    /// Holds a device's log against the plans, with their models, of all that share one arena, in the order
    /// of allocation. Null if we cannot read the runtime's logs.
    LogComparison (*compareLog)(std::span<const PlanPtr>, const DeviceLog&) = nullptr;

    /// Changes the options as the runtime or the model's package or metadata do. May be null.
    void (*takeFileSettings)(const Model&, PlanOptions&) = nullptr;

    /// The tensors that its checkpoints list, in their order. Null if they list every tensor by its index.
    std::vector<TensorIndex> (*checkpointTensors)(const Graph&) = nullptr;
};

const RuntimeRules& rulesOf(Runtime runtime);
inline const RuntimeRules& rulesOf(const PlanOptions& options) {
    return rulesOf(traitsOf(options).runtime);
}

}  // namespace arenascope
