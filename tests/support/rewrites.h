#pragma once

#include "core/rewrite/rewrite_search.h"

namespace arenascope::testing {

/// What `arenascope optimize` would write, after it has passed its verification.
Rewrite optimized(const ModelPtr& model, const PlanOptions& options = {}, const Passes& passes = {});

/// The model with an offline plan for these options, even where that gains nothing.
ModelPtr withOfflinePlan(const ModelPtr& model, const PlanOptions& options, bool overlap = false);

std::int64_t countOf(const Model& model, OpCode code);

}  // namespace arenascope::testing
