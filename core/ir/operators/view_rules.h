#pragma once

#include "core/ir/operands.h"

namespace arenascope {

/// The shape that a RESHAPE asks for, with its -1 if it has one.
Shape requestedShape(const Operands& operands);

}  // namespace arenascope
