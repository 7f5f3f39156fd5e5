#pragma once

#include "core/planning/verdict.h"
#include "core/reports/page.h"

namespace arenascope {

// The parts that the summary, the Markdown report and the HTML report share.

/// "tflm runtime, greedy planner, inference".
std::string setupText(const PlanOptions& options);

/// "about " or "at least " where the required bytes are not exact, else nothing.
std::string_view hedgeOf(const Plan& plan);

/// "12.5 %".
std::string percentText(Bytes part, Bytes whole);

/// "12.5 % lost to gaps", or nothing where the lower bound is no measure of the arenas.
std::optional<std::string> gapsText(const Plan& plan);

/// States the bytes that the budget and the reserve were understood as.
std::string budgetLine(const PlanOptions& options, const Verdict& verdict);

/// The required bytes, their parts, the lower bound, the flash and the budget.
PageSection requiredSection(const Plan& plan);
PageSection peakSection(const Plan& plan);
PageSection assumptionsSection(const Plan& plan);
PageSection findingsSection(const Plan& plan, std::size_t mostShown);

/// All of these under the model's name.
Page planPage(const Plan& plan, std::size_t mostFindings);

}  // namespace arenascope
