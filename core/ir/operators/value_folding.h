#pragma once

#include "core/ir/operands.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {

/// The values of each output, for the integer scalars and short vectors with which converters compute
/// shapes; empty for any other operator. The operands have passed their rule, and have their final shapes.
std::vector<Integers> foldValues(const Operands& operands);

}  // namespace arenascope
