#pragma once

#include "core/planning/options/plan_options.h"

namespace arenascope {

/// The plan options as one types them in a shell, with a budget only where it shapes the plan.
std::string flagsOf(const PlanOptions& options);

/// Quoted if a shell would otherwise not take it as one word.
std::string shellWord(std::string_view text);

}  // namespace arenascope
