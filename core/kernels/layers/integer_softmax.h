#pragma once

#include "core/kernels/kernel.h"

namespace arenascope {

/// SOFTMAX with the roundings of TFLite's reference kernels, and LOG_SOFTMAX rounded to the nearest value.
ForwardKernel prepareIntegerSoftmax(const Operands& operands, std::int64_t classes);

}  // namespace arenascope
