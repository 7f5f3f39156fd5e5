#pragma once

#include "core/planning/device_log.h"
#include "core/planning/plan.h"

namespace arenascope::tflm {

/// The plans must have their models, which share one allocator in this order.
LogComparison compareLog(std::span<const PlanPtr> plans, const DeviceLog& log);

}  // namespace arenascope::tflm
