#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// What differs between runtimes before there is a schedule.
struct RuntimeEntry {
    Runtime runtime;
    PlanPtr (*plan)(const ModelPtr&, const PlanOptions&, const std::stop_token&) = nullptr;
    /// Looks at the model as loaded, where `plan` sees the shapes of one pass. May be null.
    std::optional<Finding> (*refusalOfFile)(const Model&, const PlanOptions&) = nullptr;
    Planner ownPlanner = Planner::Optimal;
    std::vector<Planner> stockPlanners;  ///< Those that it ships with; none if the runtime does not exist.
    std::vector<ModelFormat> formats;    ///< Those that it loads.
    bool needsOperatingSystem = false;
    bool trains = false;
    bool trainsParts = false;  ///< It can train just a bias, or half of the weights.
    bool keepsInput = false;
    bool resizes = false;          ///< It takes input shapes other than the file's.
    bool samplesOneByOne = false;  ///< The batch changes no shape.
    bool readsOfflinePlan = false;
};

const std::vector<RuntimeEntry>& runtimeTable();
const RuntimeEntry& runtimeEntry(Runtime runtime);

/// The runtime's own, unless overlaps are wanted, which only the optimal planner makes.
Planner defaultPlanner(Runtime runtime, bool overlap);

/// Whether the runtime as it ships plans as these options, with their defaults filled in, say.
bool isStock(const PlanOptions& options);

/// The options for another runtime and its own planner, less those that only one runtime has.
PlanOptions onRuntime(PlanOptions options, Runtime runtime);

}  // namespace arenascope
