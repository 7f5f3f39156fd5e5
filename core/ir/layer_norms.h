#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// Sets `normPart` of the constants that scale and shift a norm which is spelt out in arithmetic. Other
/// constants of such operators, like a mask or an epsilon, must not be trained.
///
///     PyTorch   x * rsqrt(variance) * scale + offset
///     Keras     x * (rsqrt(variance) * scale) + (offset - mean * (rsqrt(variance) * scale))
void markNormParts(Graph& graph);

}  // namespace arenascope
