#pragma once

#include "core/planning/device_log.h"
#include "core/planning/plan.h"

namespace arenascope::tflm {

/// The plan must have its model.
LogComparison compareLog(const Plan& plan, const DeviceLog& log);

}  // namespace arenascope::tflm
