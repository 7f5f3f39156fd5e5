#pragma once

#include "core/planning/budget/verdict.h"
#include "core/reports/page.h"

namespace arenascope {

// The parts that the summary, the Markdown report and the HTML report share.

/// "tflm runtime, greedy planner, inference".
std::string setupText(const PlanOptions& options);

/// "12.5 %".
std::string percentText(Bytes part, Bytes whole);

/// "12.5 % lost to gaps", or nothing where the lower bound is no measure of the arenas.
std::optional<std::string> gapsText(const Plan& plan);

/// "As much is alive in steps 3, 7", or nothing if no other step ties with the peak.
std::string tiesText(const Plan& plan);

/// "nucleo-f401re (cortex-m4, cmsis-nn)", or nothing if no device is named.
std::string deviceText(const PlanOptions& options);

/// "96.0 KiB of RAM less a reserve of 8.0 KiB, 512.0 KiB of flash".
std::string budgetText(const Verdict& verdict);

/// The verdict under the board's name, with each memory's size, reserve and use. Empty without a verdict.
PageSection verdictSection(const PlanOptions& options, const std::optional<Verdict>& verdict);

/// The required bytes, their parts, the lower bound and the flash.
PageSection requiredSection(const Plan& plan);
PageSection peakSection(const Plan& plan);
PageSection assumptionsSection(const Plan& plan);
/// "error: ...". `subject` names the model, where there are several.
PageLine findingLine(const Finding& finding, const std::string& subject = {});
PageSection findingsSection(const Plan& plan, std::size_t mostShown);

/// All of these under the model's name.
Page planPage(const Plan& plan, std::size_t mostFindings);

}  // namespace arenascope
