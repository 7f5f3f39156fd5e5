// What the kernels of ESP-NN 1.2.3 allocate and get wrong, under esp-tflite-micro 1.4.0.

#include "core/planning/runtimes/tflm/kernels/esp_nn.h"

#include "core/base/text.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::esp_nn {
namespace {

/// The padding after the input, as ESP-NN reckons it. It is negative where the windows end early.
std::int64_t trailingPadding(const WindowAxis& axis) {
    return axis.output * axis.stride + axis.filter - 1 - axis.input;
}

std::int64_t atLeastZero(std::int64_t count) {
    return std::max<std::int64_t>(count, 0);
}

bool padsBefore(const Convolution& shape) {
    return shape.columns.paddingBefore() != 0 || shape.rows.paddingBefore() != 0;
}

Bytes s3ConvolutionScratch(const Convolution& shape) {
    const std::int64_t channels = shape.inputChannels;
    const std::int64_t outputs = shape.outputChannels;
    const std::int64_t windowRow = productOf({shape.columns.filter, channels}).value;
    if (isMatrixProduct(shape)) {
        return 64_B + alignedMatrices(shape);
    }
    if (windowRow < 16 && shape.window() >= 16) {
        return 96_B + 4_B * outputs + productOf({outputs + 1, roundUp(shape.window(), 16)});
    }
    return 64_B + 4_B * outputs + alignedFilter(shape) +
           productOf({shape.rows.filter, outputs, roundUp(windowRow, 16)}) +
           paddedInput(shape, 2 * shape.columns.paddingBefore(), 2 * shape.rows.paddingBefore()) +
           paddedInput(shape, atLeastZero(trailingPadding(shape.columns)),
                       atLeastZero(trailingPadding(shape.rows)));
}

std::int64_t depthwisePadding(const Convolution& shape, const WindowAxis& axis) {
    return padsBefore(shape) ? 2 * axis.paddingBefore() : trailingPadding(axis);
}

/// The 3 × 3 kernel for multiples of 16 channels pads the whole input, or three rows at a time if that is
/// large.
Bytes paddedInputOrStrip(const Convolution& shape) {
    constexpr Bytes largestWholeCopy{40'960};
    const Bytes whole = paddedDepthwiseInput(shape);
    return whole <= largestWholeCopy
               ? whole
               : productOf(
                     {3, shape.columns.input + depthwisePadding(shape, shape.columns), shape.inputChannels});
}

Bytes s3DepthwiseScratch(const Convolution& shape) {
    constexpr Bytes largestWholeWork{24'576};
    const std::int64_t channels = shape.inputChannels;
    const std::int64_t outputPixels = shape.rows.output * shape.columns.output;
    const Bytes filter = depthwiseFilter(shape);
    const Bytes input = productOf({shape.rows.input, shape.columns.input, channels});
    if (shape.outputChannels != channels) {
        return channels > 0 && shape.outputChannels / channels % 4 == 0 ? 32_B + (filter + input) * 2 : 32_B;
    }
    if (shape.hasFilter(3) && channels % 16 == 0) {
        return 16_B + filter + paddedInputOrStrip(shape);
    }
    if (shape.hasFilter(3) && channels % 8 == 0 && channels > 8) {
        const auto padded = [](const WindowAxis& axis) {
            return axis.input + 2 * axis.paddingBefore() + atLeastZero(trailingPadding(axis));
        };
        const std::int64_t inputPixels = productOf({padded(shape.columns), padded(shape.rows)}).value;
        return 64_B + productOf({roundUp(channels, 16), 9 + inputPixels + outputPixels});
    }
    if (channels % 8 == 0) {
        const bool inStrips = !shape.hasFilter(3) && filter + input > largestWholeWork;
        return 32_B +
               (filter + (inStrips ? productOf({shape.rows.filter, shape.columns.input, channels}) : input)) *
                   2;
    }
    if (channels > 3) {
        const std::int64_t pixels =
            shape.rows.filter * shape.columns.filter + shape.rows.input * shape.columns.input + 6;
        return 16_B + productOf({2, roundUp(channels, 8), pixels}) +
               alignUp(productOf({outputPixels, roundUp(channels, 8)}), 16_B);
    }
    return 32_B;
}

/// With padding and a window of fewer than 16 values, the ESP32-P4 pads the whole input, or as many rows as
/// its data cache holds with 16 channels each.
Bytes p4PaddedRows(const Convolution& shape) {
    constexpr Bytes dataCache{32'768};
    const Bytes sums = 4_B * shape.outputChannels;
    const WindowAxis& rows = shape.rows;
    const std::int64_t morePixels = 2 * shape.columns.paddingBefore();
    if (const Bytes whole = paddedInput(shape, morePixels, 2 * rows.paddingBefore());
        whole + sums <= dataCache) {
        return whole;
    }
    const std::int64_t row = productOf({shape.columns.input + morePixels, 16}).value;
    const std::int64_t spare = (dataCache - sums - alignedFilter(shape)).value - rows.filter * row;
    const std::int64_t outputRows = spare < 0 ? 1 : std::min(spare / row / rows.stride + 1, rows.output);
    return productOf({(outputRows - 1) * rows.stride + rows.filter + 2 * rows.paddingBefore(), row});
}

Bytes p4ConvolutionScratch(const Convolution& shape) {
    const Bytes sums = 4_B * shape.outputChannels;
    if (isMatrixProduct(shape)) {
        return 32_B +
               (shape.inputChannels < 16 ? 32_B + sums + alignedFilter(shape) : alignedMatrices(shape));
    }
    if (!padsBefore(shape) && shape.columns.filter * shape.inputChannels >= 16) {
        return 32_B + sums + alignedFilter(shape);
    }
    if (shape.window() >= 16) {
        return 32_B + sums + Bytes(shape.window());
    }
    return 32_B + sums + alignedFilter(shape) +
           (padsBefore(shape) ? p4PaddedRows(shape) : productOf({shape.rows.input, shape.columns.input, 16}));
}

Bytes softmaxScratch(const Preparation& kernel) {
    return hasType(kernel.out(), ElementType::Int8) ? 4_B * dimensionOf(kernel.in(0), 1) : 0_B;
}

/// Espressif's kernel leaves int16 to an early form of the reference kernel.
void checkInt16Dense(Preparation& kernel) {
    if (scalesOf(kernel.in(1)) > 1 || hasType(kernel.in(2), ElementType::Int32)) {
        kernel.reportFault(
            Outcome::WrongResults,
            fmt::format("has int16 input with per-channel weights or an int32 bias, which Espressif's "
                        "kernel lacks; convert with one scale and an int64 bias for each dense layer, {}",
                        otherKernels(kernel)));
    }
}

}  // namespace

Bytes alignedMatrices(const Convolution& shape) {
    const std::int64_t pixels = shape.rows.input * shape.columns.input;
    const std::int64_t vectors =
        shape.outputChannels + (pixels >= 8 ? 16 : 0) + (shape.inputChannels % 8 != 0 ? pixels : 0);
    return productOf({roundUp(shape.inputChannels, 8), vectors});
}

Bytes alignedFilter(const Convolution& shape) {
    return productOf(
        {shape.rows.filter, shape.columns.filter, roundUp(shape.inputChannels, 16), shape.outputChannels});
}

Bytes depthwiseFilter(const Convolution& shape) {
    return productOf({shape.rows.filter, shape.columns.filter, shape.outputChannels});
}

Bytes paddedInput(const Convolution& shape, std::int64_t moreColumns, std::int64_t moreRows) {
    return moreColumns == 0 && moreRows == 0 ? 0_B
                                             : productOf({shape.columns.input + moreColumns,
                                                          shape.rows.input + moreRows, shape.inputChannels});
}

Bytes paddedDepthwiseInput(const Convolution& shape) {
    return paddedInput(shape, depthwisePadding(shape, shape.columns), depthwisePadding(shape, shape.rows));
}

Bytes convolutionScratchOf(const Preparation& kernel) {
    const Convolution shape(kernel);
    const bool isDepthwise = kernel.code() == OpCode::DEPTHWISE_CONV_2D;
    switch (kernel.device.simd) {
        case Simd::Pie: return isDepthwise ? s3DepthwiseScratch(shape) : s3ConvolutionScratch(shape);
        case Simd::RiscvPie: return isDepthwise ? 0_B : p4ConvolutionScratch(shape);
        default: return 0_B;  // The other chips run plain C.
    }
}

void prepareWith(Preparation& kernel, Bytes (*scratchOfConvolution)(const Preparation&)) {
    reference::prepare(kernel);
    if (isConvolution(kernel) || kernel.code() == OpCode::SOFTMAX) {
        kernel.needs.initial.front().bytes += 4_B;  // The index of the scratch request.
        if (hasType(kernel.in(0), ElementType::Int8)) {
            kernel.requestIfAny(isConvolution(kernel) ? scratchOfConvolution(kernel) : softmaxScratch(kernel),
                                "ESP-NN's work space");
        }
    }
}

void prepare(Preparation& kernel) {
    prepareWith(kernel, convolutionScratchOf);
}

void check(Preparation& kernel) {
    reference::check(kernel);
    if (kernel.code() == OpCode::FULLY_CONNECTED && hasType(kernel.in(0), ElementType::Int16)) {
        checkInt16Dense(kernel);
    }
    if (!hasType(kernel.in(0), ElementType::Int8) || !hasType(kernel.out(), ElementType::Int8)) {
        return;
    }
    // It keeps a word for each value of the last dimension, but asks for one for each of dimension 1.
    if (kernel.code() == OpCode::SOFTMAX &&
        (rankOf(kernel.in(0)) < 2 ||
         4_B * dimensionOf(kernel.in(0), -1) > alignUp(softmaxScratch(kernel), 16_B))) {
        kernel.reportFault(
            Outcome::WrongResults,
            fmt::format("has a shape for which ESP-NN's kernel writes past its scratch; reshape its input to "
                        "2 dimensions, {}",
                        otherKernels(kernel)));
    }
    // A dilated one goes to the reference kernel.
    if (kernel.code() != OpCode::CONV_2D || Convolution(kernel).isDilated()) {
        return;
    }
    if (dimensionOf(kernel.in(1), 3) != dimensionOf(kernel.in(0), 3)) {
        kernel.refuse(fmt::format(
            "has groups, which ESP-NN's kernel lacks; split it into a convolution for each group, {}",
            otherKernels(kernel)));
    } else if (kernel.in(2) == nullptr) {
        kernel.reportFault(Outcome::FailedAssertion, "has no bias");
    }
}

}  // namespace arenascope::tflm::esp_nn
