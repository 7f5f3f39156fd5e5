#pragma once

#include "core/planning/problem.h"

namespace arenascope {

/// What is left of a buffer's `life` beside its gaps, which MiniMalloc writes as "2-8 10-12@0:64". In the
/// first of these the buffer holds nothing, and in the second only its bytes 0 to 63.
std::vector<Stay> staysBetweenGaps(const Stay& lifetime, std::string_view gaps, bool endsIncluded);

}  // namespace arenascope
