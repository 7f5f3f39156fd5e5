// What CMSIS-NN's kernels allocate and refuse. They exist in three forms: plain C, with the DSP extension,
// and with Helium. All are for 32-bit CPUs.

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::cmsis_nn {
namespace {

using enum OpCode;

bool hasHelium(const Preparation& kernel) {
    return kernel.device.simd == Simd::Helium;
}

/// The general convolution copies the windows of several output pixels side by side: two as int16, or four as
/// int8 with Helium.
Bytes windowCopies(const Preparation& kernel, const Convolution& shape) {
    return productOf({4, roundUp(shape.window(), hasHelium(kernel) ? 16 : 4)});
}

bool isOneRow(const Convolution& shape) {
    return shape.rows.input == 1 && shape.rows.filter == 1 && shape.columns.dilation == 1;
}

/// Helium's convolution of one row copies only the windows that reach into the padding.
std::optional<Bytes> paddedWindowOfRow(const Convolution& shape) {
    const ConvolutionAxis& axis = shape.columns;
    const std::int64_t before = axis.paddingBefore();
    const std::int64_t after = std::max<std::int64_t>(axis.overhang(), 0) - before;
    const std::int64_t paddedWindows =
        (roundUp(before, axis.stride) + roundUp(after, axis.stride)) / axis.stride;
    if (!isOneRow(shape) || axis.stride * shape.inputChannels % 4 != 0 || paddedWindows > axis.output) {
        return std::nullopt;
    }
    return productOf({shape.inputChannels, axis.filter + before});
}

Bytes convolutionScratch(const Preparation& kernel, const Convolution& shape) {
    if (hasType(shape.input, ElementType::Int16)) {
        return hasHelium(kernel) ? productOf({8, roundUp(shape.window(), 8)})
                                 : productOf({4, shape.window()});
    }
    const bool grouped = dimensionOf(kernel.in(1), 3) != shape.inputChannels;
    if (shape.hasFilter(1) && !shape.isDilated() && !grouped) {
        return 0_B;
    }
    const auto ofRow = hasHelium(kernel) && !grouped ? paddedWindowOfRow(shape) : std::nullopt;
    return ofRow.value_or(windowCopies(kernel, shape));
}

/// Helium turns a depthwise convolution of one channel into an ordinary one, with a transposed filter.
Bytes oneChannelScratch(Preparation& kernel, const Convolution& shape) {
    if (shape.hasFilter(1) && !shape.isDilated()) {
        return bytesOf(kernel.in(1));
    }
    if (isOneRow(shape)) {
        // The real request depends on a stride that TFLite Micro has not set yet. This is the larger one.
        kernel.doubt(Knowledge::Estimated);
    }
    return windowCopies(kernel, shape) + bytesOf(kernel.in(1));
}

Bytes depthwiseScratch(Preparation& kernel, const Convolution& shape) {
    if (!hasType(shape.input, ElementType::Int8)) {
        return 0_B;
    }
    const bool int8Weights = hasType(kernel.in(1), ElementType::Int8);
    if (hasHelium(kernel) && int8Weights && shape.inputChannels == 1 && shape.outputChannels > 1) {
        return oneChannelScratch(kernel, shape);
    }
    if (shape.outputChannels != shape.inputChannels || dimensionOf(shape.input, 0) != 1 ||
        shape.isDilated()) {
        return 0_B;
    }
    if (hasHelium(kernel)) {
        constexpr std::int64_t pixelsAtOnce = 4;
        constexpr std::int64_t channelsAtOnce = 124;
        return productOf({pixelsAtOnce, channelsAtOnce, shape.rows.filter, shape.columns.filter});
    }
    const bool copiesWindow = !int8Weights || (kernel.device.simd == Simd::Dsp && !shape.hasFilter(3));
    return copiesWindow ? productOf({2, shape.window()}) : 0_B;
}

void prepareConvolution(Preparation& kernel) {
    const Convolution shape(kernel);
    kernel.keepInInit(60_B);
    kernel.describe({kernel.in(0), kernel.in(1), kernel.out()});
    if (isQuantizedType(shape.input)) {
        reference::keepChannelTables(kernel, shape.outputChannels);
        kernel.requestIfAny(
            kernel.code() == CONV_2D ? convolutionScratch(kernel, shape) : depthwiseScratch(kernel, shape),
            "copies of input windows");
    }
    kernel.describeAll();
}

void requestInt8TransposeConvScratch(Preparation& kernel, const Convolution& shape) {
    // With small strides and enough channels it runs as an ordinary convolution with the filter reversed.
    if (shape.rows.stride <= 2 && shape.columns.stride <= 2 && shape.inputChannels > 16) {
        kernel.request(windowCopies(kernel, shape), "copies of input windows");
        kernel.request(bytesOf(kernel.in(1)), "reversed filter");
        return;
    }
    const std::int64_t width =
        (shape.columns.input - 1) * shape.columns.stride + std::max(shape.columns.filter, shape.rows.stride);
    kernel.request(
        productOf({4, shape.outputChannels, width, std::max(shape.rows.filter, shape.rows.stride)}),
        "rows of sums");
    kernel.request(0_B, "reversed filter, not needed here");
}

void prepareTransposeConv(Preparation& kernel) {
    const Convolution shape(kernel);
    kernel.keepInInit(76_B);
    kernel.describe({kernel.out(), shape.input, kernel.in(1)});
    reference::keepChannelTables(kernel, shape.outputChannels);
    if (!isQuantizedType(shape.input)) {
        return;
    }
    kernel.describe({shape.input, kernel.in(1), kernel.in(slots::transposeConvBias), kernel.out()});
    if (hasType(shape.input, ElementType::Int8)) {
        requestInt8TransposeConvScratch(kernel, shape);
    } else {
        reference::requestTransposeConvSums(kernel);
    }
}

bool isInt8Dense(const Preparation& kernel) {
    return hasType(kernel.in(0), ElementType::Int8) && hasType(kernel.in(1), ElementType::Int8);
}

/// Such a dense layer runs as a 1 × 1 convolution, which takes only per-channel scales.
bool isPointwiseDense(const Preparation& kernel) {
    return isInt8Dense(kernel) && rankOf(kernel.out()) > 2 && dimensionOf(kernel.in(1), -1) % 4 == 0;
}

void prepareDense(Preparation& kernel) {
    kernel.keepInInit(72_B);
    kernel.describeAll();
    reference::keepDenseTables(kernel, kernel.in(1));
    const Bytes wordPerOutput = 4_B * dimensionOf(kernel.out(), -1);
    if (isPointwiseDense(kernel)) {
        if (scalesOf(kernel.in(1)) <= 1) {
            kernel.request(wordPerOutput * 2, "per-channel scales");
        }
    } else if (isInt8Dense(kernel) && hasHelium(kernel)) {
        if (isConstantThere(kernel.in(1)) && (kernel.in(2) == nullptr || isConstantThere(kernel.in(2)))) {
            kernel.keep(wordPerOutput, "sums of weights");
        } else {
            kernel.request(wordPerOutput, "sums of weights");
        }
    }
}

void preparePool(Preparation& kernel) {
    kernel.keepInInit(36_B);
    kernel.describeAll();
    if (kernel.code() == AVERAGE_POOL_2D) {
        kernel.describeAll();
        if (isQuantizedType(kernel.in(0)) && kernel.device.simd == Simd::Dsp) {
            kernel.requestIfAny(4_B * dimensionOf(kernel.in(0), 3), "sums");
        }
    }
}

void prepareBatchMatmul(Preparation& kernel) {
    kernel.keepInInit(36_B);
    kernel.describeAll();
    reference::keepTransposedInputs(kernel);
    if (isQuantizedType(kernel.in(0))) {
        kernel.keep(28_B, "kernel data");
    }
    if (hasType(kernel.in(0), ElementType::Int8) && hasHelium(kernel)) {
        kernel.requestIfAny(4_B * dimensionOf(kernel.out(), -1), "sums of weights");
    }
}

void prepareSvdf(Preparation& kernel) {
    kernel.keepInInit(40_B);
    kernel.describeAll();
    reference::requestSvdfScratch(kernel);
    if (hasType(kernel.in(0), ElementType::Int8) && hasHelium(kernel)) {
        kernel.keep(4_B * dimensionOf(kernel.in(1), 0), "sums of weights");
    }
}

void prepareLstm(Preparation& kernel) {
    const bool quantized = isQuantizedType(kernel.in(0));
    kernel.keepInInit(912_B);
    reference::prepareLstmBuffers(kernel, quantized ? 3 : 4);
    const Bytes sum = hasType(kernel.in(0), ElementType::Int16) ? 8_B : 4_B;
    for (std::size_t matrix = 0; quantized && matrix < slots::lstmWeights.size(); ++matrix) {
        kernel.keep(sum * dimensionOf(kernel.in(slots::lstmHiddenState), 1), "sums of weights");
    }
}

constexpr std::string_view otherKernels = "or build with the reference kernels";

void checkDense(Preparation& kernel) {
    if (hasType(kernel.in(0), ElementType::Int16) && scalesOf(kernel.in(1)) > 1) {
        kernel.refuse(
            fmt::format("has int16 input and per-channel weights, which CMSIS-NN's kernel lacks; "
                        "convert with one scale for each dense layer, {}",
                        otherKernels));
    }
    if (hasType(kernel.in(0), ElementType::Int16) && hasType(kernel.in(2), ElementType::Int32)) {
        kernel.reportFault(Outcome::WrongResults,
                           fmt::format("has an int32 bias, which CMSIS-NN's int16 kernel reads as int64; "
                                       "convert with int64 biases, {}",
                                       otherKernels));
    }
    if (rankOf(kernel.out()) < 2 || rankOf(kernel.out()) > 4) {
        kernel.reportFault(Outcome::FailedAssertion,
                           "has an output with fewer than 2 or more than 4 dimensions");
    }
    // The kernel asserts that its request's index is at least 4, where it means the request's size.
    if (isPointwiseDense(kernel) && scalesOf(kernel.in(1)) <= 1 && kernel.earlierRequests < 4) {
        kernel.reportFault(
            Outcome::FailedAssertion,
            "runs as a 1 × 1 convolution and makes one of the model's first four scratch requests");
    }
}

/// Whether the output's type cannot hold any value that the fused activation would cut off.
bool rangeClampsAlike(const Tensor* output, Activation activation) {
    if (!hasType(output, ElementType::Int8) || scalesOf(output) == 0) {
        return false;
    }
    const auto scale = static_cast<double>(output->quantization.scales.front());
    const auto zeroPoint = static_cast<double>(output->quantization.zeroPoints.front());
    const auto covers = [&](double lowest, double highest) {
        return zeroPoint + std::round(lowest / scale) <= INT8_MIN &&
               zeroPoint + std::round(highest / scale) >= INT8_MAX;
    };
    return activation == Activation::Relu    ? covers(0, HUGE_VAL)
           : activation == Activation::Relu6 ? covers(0, 6)
                                             : covers(-1, 1);
}

void checkTransposeConv(Preparation& kernel) {
    const Tensor* input = kernel.in(slots::transposeConvInput);
    if (hasType(input, ElementType::Int16) && kernel.in(slots::transposeConvBias) == nullptr) {
        kernel.refuse(fmt::format(
            "has int16 input and no bias, on which CMSIS-NN's kernel crashes; give it a bias of zeros, {}",
            otherKernels));
    }
    const Activation activation = kernel.options().activation;
    if (isQuantizedType(input) && activation != Activation::None &&
        !rangeClampsAlike(kernel.out(), activation)) {
        kernel.reportFault(Outcome::WrongResults,
                           fmt::format("has a fused activation, which CMSIS-NN's kernel "
                                       "leaves out; make that an operator of its own, {}",
                                       otherKernels));
    }
}

void requireConstant(Preparation& kernel, std::span<const std::size_t> inputs) {
    if (!std::ranges::all_of(inputs, [&](std::size_t slot) { return isConstantThere(kernel.in(slot)); })) {
        kernel.refuse(
            fmt::format("has weights that are not constant, and CMSIS-NN's kernel sums them up in advance; "
                        "store them as uncompressed constants in the model, {}",
                        otherKernels));
    }
}

void checkRank(Preparation& kernel, Outcome outcome) {
    if (std::max({rankOf(kernel.in(0)), rankOf(kernel.in(1)), rankOf(kernel.out())}) > 4) {
        kernel.reportFault(outcome,
                           fmt::format("has more than 4 dimensions, which CMSIS-NN's kernel cannot take; "
                                       "reshape to 4 dimensions, {}",
                                       otherKernels));
    }
}

}  // namespace

void prepare(Preparation& kernel) {
    switch (kernel.code()) {
        case CONV_2D:
        case DEPTHWISE_CONV_2D: return prepareConvolution(kernel);
        case TRANSPOSE_CONV: return prepareTransposeConv(kernel);
        case FULLY_CONNECTED: return prepareDense(kernel);
        case AVERAGE_POOL_2D:
        case MAX_POOL_2D: return preparePool(kernel);
        case BATCH_MATMUL: return prepareBatchMatmul(kernel);
        case SVDF: return prepareSvdf(kernel);
        case UNIDIRECTIONAL_SEQUENCE_LSTM: return prepareLstm(kernel);
        case SOFTMAX:
            kernel.keepInInit(64_B);
            kernel.describeAll();
            return reference::keepSoftmaxTables(kernel);
        default: return reference::prepare(kernel);
    }
}

void check(Preparation& kernel) {
    reference::check(kernel);
    const bool int8 = hasType(kernel.in(0), ElementType::Int8);
    switch (kernel.code()) {
        case ADD:
        case CONV_2D:
        case DEPTHWISE_CONV_2D: return reference::requireZeroPointsOfZero(kernel);
        case FULLY_CONNECTED: reference::requireZeroPointsOfZero(kernel); return checkDense(kernel);
        case TRANSPOSE_CONV: return checkTransposeConv(kernel);
        case BATCH_MATMUL:
        case MAXIMUM:
        case MINIMUM: return checkRank(kernel, Outcome::Refused);
        case TRANSPOSE:
        case PAD:
        case PADV2: return int8 ? checkRank(kernel, Outcome::WrongResults) : void();
        case SVDF: return int8 && hasHelium(kernel) ? requireConstant(kernel, {{1}}) : void();
        case UNIDIRECTIONAL_SEQUENCE_LSTM:
            requireConstant(kernel, slots::lstmWeights);
            return requireConstant(kernel, slots::lstmBiases);
        default: return;
    }
}

}  // namespace arenascope::tflm::cmsis_nn
