#pragma once

#include "core/planning/plan.h"

namespace arenascope::testing {

/// A file of sample_models, such as "chain.circle".
ModelPtr sampleModel(const std::string& name);
PlanPtr samplePlan(const std::string& name, const PlanOptions& options = {});

/// A short chain whose tensors have names that HTML, Markdown, C and spreadsheets would take for their own.
ModelPtr oddlyNamedModel();

}  // namespace arenascope::testing
