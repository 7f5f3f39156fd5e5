#pragma once

#include "core/kernels/kernel.h"

namespace arenascope {

/// The backward kernel of a function of one value, other than a ReLU, a sigmoid or tanh.
BackwardKernel prepareSlope(const Operands& operands);

}  // namespace arenascope
