#pragma once

#include "core/kernels/kernel.h"

namespace arenascope {

/// For ADD, SUB, MUL, DIV, POW and SQUARED_DIFFERENCE, with broadcasting.
BackwardKernel prepareArithmeticGradient(const Operands& operands);

}  // namespace arenascope
