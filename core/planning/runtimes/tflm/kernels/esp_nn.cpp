// What ESP-NN's kernels allocate, by the size functions of ESP-NN 1.2.3. No model was run to prove these, so
// each operator is an estimate.

#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::esp_nn {
namespace {

/// Espressif keeps its own copy of TFLite Micro, whose structures may be larger. One step of the tail's
/// alignment for each operator lets the estimate err upwards.
constexpr Bytes allowancePerOperator{16};

/// The padding after the input, as ESP-NN reckons it. It is negative where the windows end early.
std::int64_t trailingPadding(const ConvolutionAxis& axis) {
    return axis.output * axis.stride + axis.filter - 1 - axis.input;
}

std::int64_t atLeastZero(std::int64_t count) {
    return std::max<std::int64_t>(count, 0);
}

/// A copy of the input with more rows and columns; nothing if it gains none.
Bytes paddedInput(const Convolution& shape, std::int64_t moreColumns, std::int64_t moreRows) {
    return moreColumns == 0 && moreRows == 0 ? 0_B
                                             : productOf({shape.columns.input + moreColumns,
                                                          shape.rows.input + moreRows, shape.inputChannels});
}

Bytes convolutionScratch(const Convolution& shape) {
    const std::int64_t channels = shape.inputChannels;
    const std::int64_t outputs = shape.outputChannels;
    const std::int64_t pixels = shape.rows.input * shape.columns.input;
    const std::int64_t windowRow = productOf({shape.columns.filter, channels}).value;
    if (shape.hasFilter(1) && shape.rows.stride == 1 && shape.columns.stride == 1) {
        const std::int64_t vectors = outputs + (pixels >= 8 ? 16 : 0) + (channels % 8 != 0 ? pixels : 0);
        return 64_B + productOf({roundUp(channels, 8), vectors});
    }
    if (windowRow < 16 && shape.window() >= 16) {
        return 96_B + 4_B * outputs + productOf({outputs + 1, roundUp(shape.window(), 16)});
    }
    const std::int64_t alignedRows = shape.columns.filter * roundUp(channels, 16) + roundUp(windowRow, 16);
    return 64_B + 4_B * outputs + productOf({shape.rows.filter, outputs, alignedRows}) +
           paddedInput(shape, 2 * shape.columns.paddingBefore(), 2 * shape.rows.paddingBefore()) +
           paddedInput(shape, atLeastZero(trailingPadding(shape.columns)),
                       atLeastZero(trailingPadding(shape.rows)));
}

/// The 3 × 3 kernel for multiples of 16 channels pads the whole input, or three rows at a time if that is
/// large.
Bytes paddedInputOrStrip(const Convolution& shape) {
    constexpr Bytes largestWholeCopy{40'960};
    const bool padsBefore = shape.columns.paddingBefore() != 0 || shape.rows.paddingBefore() != 0;
    const auto added = [&](const ConvolutionAxis& axis) {
        return padsBefore ? 2 * axis.paddingBefore() : trailingPadding(axis);
    };
    const Bytes whole = paddedInput(shape, added(shape.columns), added(shape.rows));
    return whole <= largestWholeCopy
               ? whole
               : productOf({3, shape.columns.input + added(shape.columns), shape.inputChannels});
}

Bytes depthwiseScratch(const Convolution& shape) {
    constexpr Bytes largestWholeWork{24'576};
    const std::int64_t channels = shape.inputChannels;
    const std::int64_t outputPixels = shape.rows.output * shape.columns.output;
    const Bytes filter = productOf({shape.rows.filter, shape.columns.filter, shape.outputChannels});
    const Bytes input = productOf({shape.rows.input, shape.columns.input, channels});
    if (shape.outputChannels != channels) {
        return channels > 0 && shape.outputChannels / channels % 4 == 0 ? 32_B + (filter + input) * 2 : 32_B;
    }
    if (shape.hasFilter(3) && channels % 16 == 0) {
        return 16_B + filter + paddedInputOrStrip(shape);
    }
    if (shape.hasFilter(3) && channels % 8 == 0 && channels > 8) {
        const auto padded = [](const ConvolutionAxis& axis) {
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

/// Only the ESP32-S3 has convolutions that need scratch. The other chips run them in plain C.
Bytes scratchOf(const Preparation& kernel) {
    if (kernel.code() == OpCode::SOFTMAX) {
        return hasType(kernel.out(), ElementType::Int8) ? 4_B * dimensionOf(kernel.in(0), 1) : 0_B;
    }
    if (kernel.device.simd != Simd::Pie) {
        return 0_B;
    }
    const Convolution shape(kernel);
    return kernel.code() == OpCode::CONV_2D ? convolutionScratch(shape) : depthwiseScratch(shape);
}

}  // namespace

void prepare(Preparation& kernel) {
    reference::prepare(kernel);
    const OpCode code = kernel.code();
    if (code == OpCode::CONV_2D || code == OpCode::DEPTHWISE_CONV_2D || code == OpCode::SOFTMAX) {
        kernel.needs.initial.front().bytes += 4_B;  // The index of the scratch request.
        if (hasType(kernel.in(0), ElementType::Int8)) {
            kernel.requestIfAny(scratchOf(kernel), "ESP-NN's work space");
        }
    }
    kernel.keepInInit(allowancePerOperator, "allowance for Espressif's version");
    kernel.doubt(Knowledge::Estimated);
}

void check(Preparation& kernel) {
    reference::check(kernel);
    if (!hasType(kernel.in(0), ElementType::Int8) || !hasType(kernel.out(), ElementType::Int8)) {
        return;
    }
    // It keeps a word for each value of the last dimension, but asks for one for each of dimension 1.
    if (kernel.code() == OpCode::SOFTMAX &&
        (rankOf(kernel.in(0)) < 2 ||
         4_B * dimensionOf(kernel.in(0), -1) > alignUp(scratchOf(kernel), 16_B))) {
        kernel.reportFault(
            Outcome::WrongResults,
            "has a shape for which ESP-NN's kernel writes past its scratch; reshape its input to "
            "2 dimensions, or build with the reference kernels");
    }
    // A dilated one goes to the reference kernel.
    if (kernel.code() == OpCode::CONV_2D && !Convolution(kernel).isDilated() &&
        dimensionOf(kernel.in(1), 3) != dimensionOf(kernel.in(0), 3)) {
        kernel.refuse(
            "has groups, which ESP-NN's kernel lacks; split it into a convolution for each group, or "
            "build with the reference kernels");
    }
}

}  // namespace arenascope::tflm::esp_nn
