#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// Chrome's trace-event format, which Perfetto opens. A step takes one millisecond on its time axis.
std::string perfettoTrace(const Plan& plan);

/// The allocation trace of ONE's Mondrian viewer.
std::string mondrianTrace(const Plan& plan);

}  // namespace arenascope
