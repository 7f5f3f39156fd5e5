#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// A screenful for a person: the bytes required, their parts, what fills the peak, and the findings.
std::string planSummary(const Plan& plan);

/// The same for a file, which also says what it was made from. Markdown suits a pull-request comment.
std::string planText(const Plan& plan);
std::string planMarkdown(const Plan& plan);

}  // namespace arenascope
