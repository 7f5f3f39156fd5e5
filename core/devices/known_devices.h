#pragma once

#include "core/devices/device.h"

namespace arenascope {

/// One device for each SDK and each build of its kernels. What is right on these is right on every device
/// that we know.
const std::vector<Device>& knownDevices();

/// Every SDK with every kernel library that it offers for this CPU.
std::vector<Device> buildsFor(Cpu cpu);

}  // namespace arenascope
