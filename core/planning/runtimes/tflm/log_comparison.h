#pragma once

#include "core/planning/plan.h"
#include "core/planning/runtimes/device_log.h"

namespace arenascope::tflm {

/// The plans must have their models, which share one allocator in this order.
LogComparison compareLog(std::span<const PlanPtr> plans, const DeviceLog& log);

}  // namespace arenascope::tflm
