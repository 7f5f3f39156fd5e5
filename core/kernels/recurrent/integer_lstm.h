#pragma once

#include "core/kernels/kernel.h"

namespace arenascope {

/// TFLite Micro's LSTM for int8 or int16 activations: int8 weights, an int16 cell state, and no peepholes,
/// projection or layer normalisation. Sigmoid and tanh are exact here and tabulated there, so an output may
/// be one step away.
ForwardKernel prepareIntegerLstm(const Operands& operands);

}  // namespace arenascope
