#pragma once

#include "core/planning/plan.h"

namespace arenascope {

enum class SourceKind : std::int8_t { Model, SavedPlan, BufferList };

/// By the file's extension: .json, .csv or .tsv, or any other for a model.
SourceKind sourceKindOf(const Path& path);

struct OpenedPlan {
    PlanPtr plan;
    ModelPtr model;  ///< As loaded. Null for a saved plan and for a list of buffers.
};

/// Plans a model or a list of buffers, or loads a saved plan. For the last two, `options` may
/// only name a planner, a budget and a reserve; a saved plan keeps its offsets unless a planner is named.
OpenedPlan openPlan(const Path& path, const PlanOptions& options);

/// The same schedule, placed by another planner.
PlanPtr withPlanner(const Plan& plan, Planner planner, const std::stop_token& stop = {});

}  // namespace arenascope
