#pragma once

#include <set>

#include "core/devices/device.h"

namespace arenascope::tflm {

/// The flash that a firmware needs for the kernels of those operator types in `after` that are not in
/// `before`. It knows the types that rewrites add, and gives what they link on a Cortex-M4 for every device.
Bytes addedKernelCode(const std::set<std::string>& before, const std::set<std::string>& after,
                      KernelLibrary library);

}  // namespace arenascope::tflm
