#pragma once

#include <span>

#include "core/planning/plan.h"
#include "core/reports/page.h"

namespace arenascope {

/// The lines of C++ that give TFLite Micro a head and a tail of these sizes, in the banks where the verdict
/// has them. Empty unless they fit there, and in different banks. `variables` is as for `startUpCode`.
std::vector<std::string> splitArenaCode(const std::optional<Verdict>& verdict, std::string_view headSize,
                                        std::string_view tailSize, std::span<const std::int64_t> variables);

/// The same lines under a heading.
PageSection splitArenaSection(const std::optional<Verdict>& verdict, Bytes headPart, Bytes tailPart,
                              std::span<const std::int64_t> variables);

/// How to follow the verdict's use of the banks: the lines for a split arena, or the traffic of each bank's
/// buffers.
PageSection banksSection(const Plan& plan);

}  // namespace arenascope
