#pragma once

#include "core/ir/operands.h"
#include "core/ir/training_settings.h"
#include "core/kernels/rows/row_layer.h"

namespace arenascope {

// The calls that take a gradient back through an operator, and those of the loss and the optimizer. Each
// works on whole tensors.

/// How the gradient of one input comes from the output's.
struct GradientPart {
    enum class Other : std::int8_t { Nothing, Input0, Input1, Output, Positions };

    RowPart part;
    Other other = Other::Nothing;  ///< The forward value that the kernel reads besides.
    bool needsZeros = false;       ///< It only adds, so a gradient that is set must be cleared for it.
};

/// The output's gradient has been taken through the operator's ReLU already. Fails if there is no kernel.
GradientPart gradientPartOf(const Operands& operands, std::size_t slot, as_storing store, bool hasPositions);

RowPart clearingPart(Bytes size);
/// PackMask, ClipByMask or ClipByOutput, for the operator's output.
RowPart maskingPart(PortableKernel kernel, const Operands& operands);
RowPart positionsPart(const Operands& pool);
RowPart lossPart(const Tensor& prediction, const TrainingFormulas& formulas);
RowPart updatePart(const Tensor& weight, Optimizer optimizer);

}  // namespace arenascope
