#pragma once

#include "core/planning/plan.h"
#include "tests/support/runs.h"

namespace arenascope::testing {

/// A file of sample_models, such as "chain.circle".
PlanPtr samplePlan(const std::string& name, const PlanOptions& options = {});

/// A short chain whose tensors have names that HTML, Markdown, C and spreadsheets would take for their own.
ModelPtr oddlyNamedModel();

}  // namespace arenascope::testing
