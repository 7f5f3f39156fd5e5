#pragma once

#include <array>

#include "core/kernels/kernel.h"

namespace arenascope {

/// SOFTMAX with the roundings of TFLite's reference kernels, and LOG_SOFTMAX rounded to the nearest value.
ForwardKernel prepareIntegerSoftmax(const Operands& operands, std::int64_t classes);

using SoftmaxTable = std::array<std::int32_t, 256>;

/// For inputs of 8 bits, by the distance below a row's largest value.
SoftmaxTable softmaxExponentials(const Operands& operands);

}  // namespace arenascope
