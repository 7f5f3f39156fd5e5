#pragma once

#include <chrono>

#include "core/planning/plan.h"

namespace arenascope {

/// Chrome's trace-event format, which Perfetto opens. A step takes one millisecond on its time axis.
std::string perfettoTrace(const Plan& plan);

/// The same format for a run: the steps that took time, end to end.
std::string perfettoTrace(const Schedule& schedule,
                          const IndexedVector<StepIndex, std::chrono::nanoseconds>& times);

/// The allocation trace of ONE's Mondrian viewer.
std::string mondrianTrace(const Plan& plan);

}  // namespace arenascope
