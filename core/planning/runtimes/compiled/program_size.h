#pragma once

#include "core/devices/device.h"
#include "core/planning/schedule.h"

namespace arenascope {

/// The flash that the generated program takes on a 32-bit device: kernels, constants and the table of calls.
/// It is an estimate that errs upwards.
Bytes programBytesOf(const Schedule& schedule);

/// The same for its stack, without the application's own callback.
Bytes stackBytesOf(const Device& device);

}  // namespace arenascope
