#pragma once

#include "core/kernels/kernel.h"

/// Keras's GRU with `reset_after`. The weights' rows are those of the update gate, the reset gate and the
/// candidate. Every run starts from the same first state.
namespace arenascope::gru {

ForwardKernel prepareForward(const Operands& operands);
BackwardKernel prepareBackward(const Operands& operands);

}  // namespace arenascope::gru
