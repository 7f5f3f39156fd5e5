#include "core/kernels/products/convolution_shape.h"

#include "core/base/error.h"

namespace arenascope {
namespace {

WindowGeometry denseGeometry(const Operands& operands) {
    const Shape& weights = operands.input(1).shape;
    require(operands.options().weightsFormat == 0, "no kernel for shuffled weights");
    const std::int64_t vectors = operands.input().elements() / weights[1];
    return {.rows = {.input = vectors, .output = vectors},
            .inputChannels = weights[1],
            .outputChannels = weights[0]};
}

}  // namespace

ConvolutionShape::ConvolutionShape(const Operands& operands)
    : depthwise(operands.op->code == OpCode::DEPTHWISE_CONV_2D) {
    const Tensor& weights = operands.input(1);
    require(operands.input().elements() > 0 && weights.elements() > 0, "no kernel for an empty input");
    geometry =
        operands.op->code == OpCode::FULLY_CONNECTED ? denseGeometry(operands) : windowGeometry(operands);
    if (depthwise) {
        depthMultiplier = geometry.outputChannels / geometry.inputChannels;
    } else {
        groupInputs = weights.shape.back();
        groups = geometry.inputChannels / groupInputs;
    }
    groupOutputs = geometry.outputChannels / groups;
}

OffsetList ConvolutionShape::inputOffsets(OffsetSpan taps) const {
    return nestedOffsets(taps, evenOffsets(groupInputs, 1));
}

}  // namespace arenascope
