// What TFLite Micro's reference kernels allocate. The plain numbers are the sizes of their structures.

#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::reference {
namespace {

using enum OpCode;

Bytes kernelDataOf(const Preparation& kernel) {
    // clang-format off
    switch (kernel.code()) {
        case CONV_2D: case DEPTHWISE_CONV_2D: return kernel.byPointerSize(56_B, 72_B);
        case TRANSPOSE_CONV: return kernel.byPointerSize(72_B, 80_B);
        case FULLY_CONNECTED: return kernel.byPointerSize(48_B, 64_B);
        case SOFTMAX: return kernel.byPointerSize(56_B, 80_B);
        case BATCH_MATMUL: return kernel.byPointerSize(16_B, 32_B);
        case CONCATENATION: return kernel.byPointerSize(24_B, 40_B);
        case UNIDIRECTIONAL_SEQUENCE_LSTM: return 688_B;
        case ELU: return 256_B;
        case SQUARED_DIFFERENCE: return 112_B;
        case STRIDED_SLICE: return 84_B;
        case ADD: return 60_B;
        case PAD: case PADV2: return 56_B;
        case SUB: return 52_B;
        case MEAN: case SUM: case REDUCE_MAX: case REDUCE_MIN: case REDUCE_ALL: return 44_B;
        case MUL: case SVDF: return 36_B;
        case AVERAGE_POOL_2D: case MAX_POOL_2D: case QUANTIZE: case DEQUANTIZE: case EQUAL: case NOT_EQUAL:
        case GREATER: case GREATER_EQUAL: case LESS: case LESS_EQUAL: return 32_B;
        case ABS: case RSQRT: case DIV: case PRELU: case RELU: return 28_B;
        case LEAKY_RELU: return 24_B;
        case HARD_SWISH: case MIRROR_PAD: return 20_B;
        case LOGISTIC: case TANH: return 16_B;
        case RELU6: case IF: case WHILE: case CALL_ONCE: return 8_B;
        case L2_NORMALIZATION: case SPACE_TO_BATCH_ND: case VAR_HANDLE: return 4_B;
        case SELECT_V2: return 1_B;
        default: return 0_B;
    }
    // clang-format on
}

void prepareConvolution(Preparation& kernel) {
    kernel.describe({kernel.out(), kernel.in(0), kernel.in(1)});
    keepChannelTables(kernel, dimensionOf(kernel.out(), 3));
    kernel.describeAll();
    requestUnpackedWeights(kernel);
}

void prepareTransposeConv(Preparation& kernel) {
    const Tensor* input = kernel.in(slots::transposeConvInput);
    kernel.describe({kernel.out(), input, kernel.in(1)});
    keepChannelTables(kernel, dimensionOf(kernel.out(), 3));
    if (isQuantizedType(input)) {
        kernel.describe({input, kernel.in(1), kernel.in(slots::transposeConvBias), kernel.out()});
        requestTransposeConvSums(kernel);
    }
}

void prepareReduction(Preparation& kernel) {
    const Tensor* input = kernel.in(0);
    kernel.describe({input, kernel.out(), kernel.in(1), input, kernel.in(1),
                     hasType(input, ElementType::Int8) ? kernel.out() : nullptr});
    if ((kernel.code() == MEAN || kernel.code() == SUM) && isQuantizedType(input)) {
        kernel.request(productOf({4, elementsOf(kernel.out())}), "sums");
    }
    kernel.request(4_B * rankOf(input), "position in the input");
    kernel.request(productOf({4, elementsOf(kernel.in(1))}), "axes");
}

/// The descriptors of the kernels that do not simply take one for each operand. False for the others.
bool describeSelectively(Preparation& kernel) {
    // clang-format off
    switch (kernel.code()) {
        case CONCATENATION: case TANH:
            kernel.describe({kernel.in(0)});
            kernel.describeAll();
            return true;
        case RESHAPE: case BATCH_TO_SPACE_ND: case SPACE_TO_BATCH_ND:
            kernel.describe({kernel.in(0), kernel.out()});
            return true;
        case EQUAL: case NOT_EQUAL: case GREATER: case GREATER_EQUAL: case LESS: case LESS_EQUAL:
            kernel.describe({kernel.in(0), kernel.in(1)});
            return true;
        case RELU6: case IF: case SPLIT: case READ_VARIABLE: kernel.describe({kernel.in(0)}); return true;
        case ASSIGN_VARIABLE: kernel.describe({kernel.in(1)}); return true;
        case SPLIT_V: kernel.describe({kernel.in(2)}); return true;
        case ARG_MAX: case ARG_MIN: case CALL_ONCE: case FLOOR: case LOGICAL_AND: case LOGICAL_OR: case MAXIMUM:
        case MINIMUM: case NEG: case PACK: case UNPACK: case SHAPE: case VAR_HANDLE: case WHILE: return true;
        default: return false;
    }
    // clang-format on
}

void keepIfInt8(Preparation& kernel, Bytes bytes) {
    if (hasType(kernel.in(0), ElementType::Int8)) {
        kernel.keep(bytes, "kernel data");
    }
}

/// What the simpler kernels allocate once they have their descriptors.
void prepareAfterDescribing(Preparation& kernel) {
    switch (kernel.code()) {
        case FULLY_CONNECTED: requestUnpackedWeights(kernel); return keepDenseTables(kernel, kernel.in(1));
        case BATCH_MATMUL:
            if (isQuantizedType(kernel.in(0))) {
                kernel.keep(28_B, "kernel data");
            }
            return keepTransposedInputs(kernel);
        case SOFTMAX: return keepSoftmaxTables(kernel);
        case SVDF: return requestSvdfScratch(kernel);
        case DEPTH_TO_SPACE:
        case SPACE_TO_DEPTH:
        case GATHER:
        case GATHER_ND:
        case L2_POOL_2D: return keepOutputShape(kernel);
        case EMBEDDING_LOOKUP:
            keepOutputShape(kernel);
            return kernel.keep(kernel.device.pointerSize * 2, "kernel data");
        case ADD_N:
            keepIfInt8(kernel, 40_B);
            return kernel.request(kernel.device.pointerSize * std::ssize(kernel.operands.inputs),
                                  "pointers to the inputs");
        case CUMSUM: return keepIfInt8(kernel, 36_B);
        case LOG_SOFTMAX: return keepIfInt8(kernel, kernel.byPointerSize(28_B, 40_B));
        case MIRROR_PAD:
            kernel.request(4_B * rankOf(kernel.in(0)), "strides");
            return kernel.request(4_B * rankOf(kernel.in(0)), "strides");
        default: return;
    }
}

}  // namespace

void prepare(Preparation& kernel) {
    if (const Bytes data = kernelDataOf(kernel); data > 0_B) {
        kernel.keepInInit(data);
    }
    switch (kernel.code()) {
        case CONV_2D:
        case DEPTHWISE_CONV_2D: return prepareConvolution(kernel);
        case TRANSPOSE_CONV: return prepareTransposeConv(kernel);
        case UNIDIRECTIONAL_SEQUENCE_LSTM: return prepareLstmBuffers(kernel, 4);
        case MEAN:
        case SUM:
        case REDUCE_MAX:
        case REDUCE_MIN:
        case REDUCE_ALL: return prepareReduction(kernel);
        default: break;
    }
    if (!describeSelectively(kernel)) {
        kernel.describeAll();
    }
    prepareAfterDescribing(kernel);
}

void keepChannelTables(Preparation& kernel, std::int64_t channels) {
    // One table of multipliers and one of shifts.
    kernel.keep(4_B * channels, "per-channel scales");
    kernel.keep(4_B * channels, "per-channel scales");
}

void keepDenseTables(Preparation& kernel, const Tensor* weights) {
    if (isQuantizedType(kernel.in(0)) && scalesOf(weights) > 1) {
        keepChannelTables(kernel, scalesOf(weights));
    }
}

void keepSoftmaxTables(Preparation& kernel) {
    // One table for exp(x) and one for 1 / (1 + x), of 513 int16 values each.
    if (hasType(kernel.in(0), ElementType::Int16)) {
        kernel.keep(1026_B, "lookup tables");
        kernel.keep(1026_B, "lookup tables");
    }
}

void keepTransposedInputs(Preparation& kernel) {
    for (const Tensor* transposed : {kernel.options().transposeLeft ? kernel.in(0) : nullptr,
                                     kernel.options().transposeRight ? nullptr : kernel.in(1)}) {
        if (transposed != nullptr) {
            constexpr const char* cause = "transposed copies of inputs";
            kernel.keep(kernel.device.pointerSize * 3, cause);
            kernel.keep(intArrayOf(rankOf(transposed)), cause);
            kernel.keep(bytesOf(transposed), cause);
        }
    }
    keepOutputShape(kernel);
}

void keepOutputShape(Preparation& kernel) {
    kernel.keep(intArrayOf(rankOf(kernel.out())), "kernel data");
}

void requestUnpackedWeights(Preparation& kernel) {
    if (hasType(kernel.in(1), ElementType::Int4)) {
        kernel.request(bytesOf(kernel.in(1)), "unpacked weights");
    }
}

void requestTransposeConvSums(Preparation& kernel) {
    const bool wide = hasType(kernel.in(slots::transposeConvInput), ElementType::Int16);
    kernel.request(productOf({wide ? 8 : 4, elementsOf(kernel.out())}), "sums");
    if (const Tensor* bias = kernel.in(slots::transposeConvBias); wide && hasType(bias, ElementType::Int16)) {
        kernel.request(productOf({8, elementsOf(bias)}), "widened bias");
    }
}

void requestSvdfScratch(Preparation& kernel) {
    const Bytes filtered = productOf({4, dimensionOf(kernel.in(0), 0), dimensionOf(kernel.in(1), 0)});
    kernel.request(filtered, "filter outputs");
    if (hasType(kernel.in(0), ElementType::Int8)) {
        kernel.request(filtered / std::max(kernel.options().svdfRank, 1), "sums");
    }
}

void prepareLstmBuffers(Preparation& kernel, int gateBuffers) {
    kernel.describeAll();
    for (const std::size_t slot : slots::lstmWeights) {
        keepDenseTables(kernel, kernel.in(slot));
    }
    for (int buffer = 0; buffer < gateBuffers; ++buffer) {
        kernel.request(bytesOf(kernel.in(slots::lstmCellState)), "gate");
    }
}

}  // namespace arenascope::tflm::reference
