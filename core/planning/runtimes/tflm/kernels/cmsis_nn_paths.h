#pragma once

#include <algorithm>

#include "core/planning/runtimes/tflm/kernels/preparation.h"

// CMSIS-NN has several kernels for most layers. These tell which one a layer gets, which decides both its
// scratch and its faults.
namespace arenascope::tflm::cmsis_nn {

inline bool hasHelium(const Preparation& kernel) {
    return kernel.device.simd == Simd::Helium;
}

inline bool isGrouped(const Preparation& kernel, const Convolution& shape) {
    return kernel.code() == OpCode::CONV_2D && dimensionOf(kernel.in(1), 3) != shape.inputChannels;
}

inline bool isPointwise(const Preparation& kernel, const Convolution& shape) {
    return shape.hasFilter(1) && !shape.isDilated() && !isGrouped(kernel, shape);
}

inline bool isOneRow(const Convolution& shape) {
    return shape.rows.input == 1 && shape.rows.filter == 1 && shape.columns.dilation == 1;
}

/// Helium has a kernel of its own for an int8 convolution of one row.
inline bool takesRowKernel(const Preparation& kernel, const Convolution& shape) {
    return hasHelium(kernel) && hasType(shape.input, ElementType::Int8) && isOneRow(shape) &&
           shape.columns.stride * shape.inputChannels % 4 == 0 && !isGrouped(kernel, shape) &&
           !isPointwise(kernel, shape);
}

/// That kernel computes the windows in the left padding, those in the middle and those in the right padding
/// apart.
struct RowParts {
    explicit RowParts(const WindowAxis& axis)
        : paddingBefore(axis.paddingBefore()),
          paddingAfter(std::max<std::int64_t>(axis.overhang(), 0) - paddingBefore),
          leftWindows(roundUp(paddingBefore, axis.stride) / axis.stride),
          rightWindows(roundUp(paddingAfter, axis.stride) / axis.stride),
          fitsOutput(leftWindows + rightWindows <= axis.output) {}

    std::int64_t paddingBefore;
    std::int64_t paddingAfter;
    std::int64_t leftWindows;
    std::int64_t rightWindows;
    bool fitsOutput;  ///< No window reaches into both paddings.
};

inline bool isPlainDepthwise(const Convolution& shape) {
    return shape.outputChannels == shape.inputChannels && dimensionOf(shape.input, 0) == 1 &&
           !shape.isDilated();
}

/// With small strides and enough channels, TRANSPOSE_CONV is an ordinary convolution with the filter
/// reversed.
inline bool runsReversed(const Convolution& shape) {
    return shape.rows.stride <= 2 && shape.columns.stride <= 2 && shape.inputChannels > 16;
}

/// Otherwise it adds up in a ring of rows. Their width goes by the stride along W, but the library asks for
/// their bytes with the stride along H.
inline std::int64_t widthOfSums(const Convolution& shape, std::int64_t stride) {
    return (shape.columns.input - 1) * shape.columns.stride + std::max(shape.columns.filter, stride);
}

inline Bytes rowsOfSums(const Convolution& shape, std::int64_t stride) {
    return productOf({4, shape.outputChannels, widthOfSums(shape, stride),
                      std::max(shape.rows.filter, shape.rows.stride)});
}

inline bool isInt8Dense(const Preparation& kernel) {
    return hasType(kernel.in(0), ElementType::Int8) && hasType(kernel.in(1), ElementType::Int8);
}

/// Such a dense layer runs as a 1 × 1 convolution, which takes only per-channel scales.
inline bool isPointwiseDense(const Preparation& kernel) {
    return isInt8Dense(kernel) && rankOf(kernel.out()) > 2 && dimensionOf(kernel.in(1), -1) % 4 == 0;
}

/// Reports wrong results, with the reference kernels as the second cure.
void reportWrongResults(Preparation& kernel, std::string_view cause, std::string_view cure);

void checkLength(Preparation& kernel, const Convolution& shape, std::int64_t longest);

/// The output is quantised, and can hold values that the fused activation would cut off.
bool hasClampingActivation(const Preparation& kernel);

// The parts of `check` that have a file of their own.
void checkConvolution(Preparation& kernel);
void checkDepthwise(Preparation& kernel);
void checkTransposeConv(Preparation& kernel);

}  // namespace arenascope::tflm::cmsis_nn
