// What CMSIS-NN's kernels allocate. They exist in three forms: plain C, with the DSP extension,
// and with Helium. All are for 32-bit CPUs.

#include <algorithm>

#include "core/planning/instructions/cmsis_nn_scratch.h"
#include "core/planning/runtimes/tflm/kernels/cmsis_nn_paths.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::cmsis_nn {
namespace {

using enum OpCode;

Bytes scratchOfShape(CmsisKernel chosen, const Convolution& shape, Simd simd) {
    const WindowGeometry geometry{
        .rows = shape.rows, .columns = shape.columns, .inputChannels = shape.inputChannels};
    return productOf({cmsisScratchOf(chosen, geometry, simd).value});
}

Bytes windowCopies(const Preparation& kernel, const Convolution& shape) {
    return scratchOfShape(CmsisKernel::Convolution, shape, kernel.device.simd);
}

Bytes convolutionScratch(const Preparation& kernel, const Convolution& shape) {
    if (hasType(shape.input, ElementType::Int16)) {
        return hasHelium(kernel) ? productOf({8, roundUp(shape.window(), 8)})
                                 : productOf({4, shape.window()});
    }
    if (isPointwise(kernel, shape)) {
        return 0_B;
    }
    const RowParts row(shape.columns);
    if (takesRowKernel(kernel, shape) && row.fitsOutput) {
        // It copies only the windows that reach into the padding.
        return productOf({shape.inputChannels, shape.columns.filter + row.paddingBefore});
    }
    return windowCopies(kernel, shape);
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
    if (!isPlainDepthwise(shape)) {
        return 0_B;
    }
    const bool copiesWindow =
        hasHelium(kernel) || !int8Weights || (kernel.device.simd == Simd::Dsp && !shape.hasFilter(3));
    return copiesWindow ? scratchOfShape(CmsisKernel::DepthwiseBuffered, shape, kernel.device.simd) : 0_B;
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
    if (runsReversed(shape)) {
        kernel.request(windowCopies(kernel, shape), "copies of input windows");
        kernel.request(bytesOf(kernel.in(1)), "reversed filter");
        return;
    }
    kernel.request(rowsOfSums(shape, shape.rows.stride), "rows of sums");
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

}  // namespace arenascope::tflm::cmsis_nn
