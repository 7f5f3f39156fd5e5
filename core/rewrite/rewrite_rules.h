#pragma once

#include "core/rewrite/rewrite_search.h"

namespace arenascope {

/// The options under which the runtime loads a file: what goes into an offline plan is none of its business.
/// Rules out those for which no file can be written.
PlanOptions optionsOfLoading(const Model& model, PlanOptions options);

/// Rules out passes that the runtime of those options cannot take.
void requireSuitable(const RewriteGoal& goal, const PlanOptions& loading);

}  // namespace arenascope
