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

/// Plans a model or a list of buffers, or loads a saved plan. For the last two, `options` may only name a
/// planner, a board and the memory that there is. A saved plan keeps its offsets unless a planner is named.
OpenedPlan openPlan(const Path& path, const PlanOptions& options, const std::stop_token& stop = {});

PlanPtr planBufferList(Schedule schedule, const PlanOptions& options, const std::stop_token& stop = {});

/// The options of a file without a model, with those of `given` that need none laid over them. Any other
/// option that `given` changes is refused.
PlanOptions overlaidOnOwn(const Path& path, PlanOptions own, const PlanOptions& given);

/// The same offsets, held against the board and the budget of `options`.
PlanPtr judgedAgain(const Plan& given, const PlanOptions& options);

/// The plan after its options have changed from `before` to `after`. It repeats no more than it must: a new
/// budget only judges again, and a new planner only places again.
PlanPtr withOptions(const OpenedPlan& opened, const PlanOptions& before, const PlanOptions& after,
                    const std::stop_token& stop = {});

/// One buffer at another offset, with all the others where they were. No planner is credited with the result.
PlanPtr withBufferAt(const Plan& plan, BufferId root, Bytes offset);

}  // namespace arenascope
