#pragma once

#include "core/devices/device.h"

namespace arenascope {

/// One device for each build of the kernels. What is right on these is right on every device that we know.
const std::vector<Device>& knownDevices();

}  // namespace arenascope
