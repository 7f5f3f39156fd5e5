#pragma once

#include "core/planning/runtimes/tflm/kernels/preparation.h"

// The parts of ESP-NN's rules that its other releases share with 1.2.3.
namespace arenascope::tflm::esp_nn {

inline bool isConvolution(const Preparation& kernel) {
    return isOneOf(kernel.code(), {OpCode::CONV_2D, OpCode::DEPTHWISE_CONV_2D});
}

inline bool isMatrixProduct(const Convolution& shape) {
    return shape.hasFilter(1) && shape.rows.stride == 1 && shape.columns.stride == 1;
}

/// What 1.2.3 asks for to run an int8 convolution of either kind.
Bytes convolutionScratchOf(const Preparation& kernel);

/// `prepare`, with another function in place of that one.
void prepareWith(Preparation& kernel, Bytes (*scratchOfConvolution)(const Preparation&));

/// The operands of a 1 × 1 convolution, with their channels filled up to a multiple of 8.
Bytes alignedMatrices(const Convolution& shape);

/// A filter whose input channels are filled up to a multiple of 16.
Bytes alignedFilter(const Convolution& shape);

Bytes depthwiseFilter(const Convolution& shape);

/// A copy of the input with more rows and columns; nothing if it gains none.
Bytes paddedInput(const Convolution& shape, std::int64_t moreColumns, std::int64_t moreRows);

/// That copy as the 3 × 3 depthwise kernel makes it.
Bytes paddedDepthwiseInput(const Convolution& shape);

}  // namespace arenascope::tflm::esp_nn
