#pragma once

#include <optional>

#include "core/kernels/kernel.h"

namespace arenascope {

/// A vectorised kernel for the float32 functions that the C library is slow at; nothing for the others.
std::optional<ForwardKernel> floatCurveKernel(const Operator& op);

}  // namespace arenascope
