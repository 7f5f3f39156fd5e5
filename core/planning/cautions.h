#pragma once

#include "core/planning/lives.h"
#include "core/planning/plan.h"

namespace arenascope {

/// The warnings and notes that any plan may earn: unknown sizes, odd offsets, and bytes that serve nobody.
std::vector<Finding> findCautions(const Plan& plan, const Lives& lives);

}  // namespace arenascope
