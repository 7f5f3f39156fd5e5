#pragma once

#include "core/kernels/kernel.h"

namespace arenascope {

/// For CONV_2D, DEPTHWISE_CONV_2D and FULLY_CONNECTED.
BackwardKernel prepareConvolutionBackward(const Operands& operands);

}  // namespace arenascope
