#pragma once

#include "core/ir/operator_rules.h"

namespace arenascope {

bool hasBackwardKernel(OpCode code);

/// What our kernel reads to give the gradients of these input slots. Without a kernel: every operand.
BackwardNeeds needsOfKernel(const Operands& operands, const std::vector<std::size_t>& gradients);

/// What onert keeps for an operator of this type, whichever gradients are wanted. Nothing if it cannot train
/// it.
std::optional<BackwardNeeds> needsOfType(const Operator& op);

}  // namespace arenascope
