#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// An estimate for one run on the schedule's device; 0 if there is none. A runtime that has no figure for one
/// of the operators gives none for any step, so this is never the sum of only a part.
std::int64_t instructionsOf(const Schedule& schedule);

/// "850", "41,200" or "12,300,000": three digits are more than an estimate can promise.
std::string instructionsText(std::int64_t instructions);

}  // namespace arenascope
