#include "core/planning/runtimes/tflm/kernels.h"

#include "core/ir/training_graph.h"

namespace arenascope::tflm {
namespace {

using enum OpCode;

// clang-format off
constexpr std::array kernelCodes{
    ABS, ADD, ADD_N, ARG_MAX, ARG_MIN, ASSIGN_VARIABLE, AVERAGE_POOL_2D, BATCH_MATMUL, BATCH_TO_SPACE_ND,
    BROADCAST_ARGS, BROADCAST_TO, CALL_ONCE, CAST, CEIL, CONCATENATION, CONV_2D, COS, CUMSUM, CUSTOM,
    DEPTHWISE_CONV_2D, DEPTH_TO_SPACE, DEQUANTIZE, DIV, DYNAMIC_UPDATE_SLICE, ELU, EMBEDDING_LOOKUP, EQUAL,
    EXP, EXPAND_DIMS, FILL, FLOOR, FLOOR_DIV, FLOOR_MOD, FULLY_CONNECTED, GATHER, GATHER_ND, GREATER,
    GREATER_EQUAL, HARD_SWISH, IF, L2_NORMALIZATION, L2_POOL_2D, LEAKY_RELU, LESS, LESS_EQUAL, LOG,
    LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, LOGISTIC, LOG_SOFTMAX, MAXIMUM, MAX_POOL_2D, MEAN, MINIMUM,
    MIRROR_PAD, MUL, NEG, NOT_EQUAL, PACK, PAD, PADV2, PRELU, QUANTIZE, READ_VARIABLE, REDUCE_ALL, REDUCE_MAX,
    REDUCE_MIN, RELU, RELU6, RESHAPE, RESIZE_BILINEAR, RESIZE_NEAREST_NEIGHBOR, REVERSE_V2, ROUND, RSQRT,
    SELECT_V2, SHAPE, SIN, SLICE, SOFTMAX, SPACE_TO_BATCH_ND, SPACE_TO_DEPTH, SPLIT, SPLIT_V, SQRT, SQUARE,
    SQUARED_DIFFERENCE, SQUEEZE, STRIDED_SLICE, SUB, SUM, SVDF, TANH, TRANSPOSE, TRANSPOSE_CONV,
    UNIDIRECTIONAL_SEQUENCE_LSTM, UNPACK, VAR_HANDLE, WHILE, ZEROS_LIKE};
// clang-format on

constexpr Bytes word{4};
constexpr Bytes pointer{8};
constexpr std::size_t lstmCellStateSlot = 19;
constexpr std::size_t transposeConvDataSlot = 2;
constexpr std::size_t transposeConvBiasSlot = 3;

std::int64_t dimensionOf(const Tensor& tensor, std::int32_t axis) {
    return axis < tensor.rank() ? tensor.shape[static_cast<std::size_t>(axis)] : 1;
}

std::vector<ScratchRequest> reductionScratch(const Operands& operands, bool sums) {
    std::vector<ScratchRequest> requests;
    if (sums &&
        (inputHasType(operands, 0, ElementType::Int8) || inputHasType(operands, 0, ElementType::Int16))) {
        requests.push_back({"sums", word * operands.output().elements()});
    }
    requests.push_back({"position in the input", word * operands.input(0).rank()});
    requests.push_back({"axes", word * operands.input(1).elements()});
    return requests;
}

std::vector<ScratchRequest> transposeConvScratch(const Operands& operands) {
    const std::int64_t outputs = operands.output().elements();
    if (inputHasType(operands, transposeConvDataSlot, ElementType::Int8)) {
        return {{"sums", word * outputs}};
    }
    if (!inputHasType(operands, transposeConvDataSlot, ElementType::Int16)) {
        return {};
    }
    if (inputHasType(operands, transposeConvBiasSlot, ElementType::Int16)) {
        return {{"widened bias", 8_B * operands.input(transposeConvBiasSlot).elements()},
                {"sums", 8_B * outputs}};
    }
    return {{"sums", 8_B * outputs}};
}

std::vector<ScratchRequest> svdfScratch(const Operands& operands) {
    const Bytes filtered =
        sizeOf(ElementType::Int32, {static_cast<std::int32_t>(dimensionOf(operands.input(0), 0)),
                                    static_cast<std::int32_t>(dimensionOf(operands.input(1), 0))});
    if (inputHasType(operands, 0, ElementType::Int8)) {
        return {{"filter outputs", filtered}, {"sums", filtered / std::max(operands.options().svdfRank, 1)}};
    }
    return {{"filter outputs", filtered}};
}

/// A multiplier and a shift for each output channel.
Bytes channelTables(const Operands& operands) {
    const Tensor& output = operands.output();
    return alignUp(word * dimensionOf(output, std::max(output.rank() - 1, 0)), 16_B) * 2;
}

}  // namespace

std::vector<ScratchRequest> scratchOf(const Operands& operands) {
    switch (operands.op->code) {
        case MEAN:
        case SUM: return reductionScratch(operands, true);
        case REDUCE_MAX:
        case REDUCE_MIN:
        case REDUCE_ALL: return reductionScratch(operands, false);
        case TRANSPOSE_CONV: return transposeConvScratch(operands);
        case SVDF: return svdfScratch(operands);
        case UNIDIRECTIONAL_SEQUENCE_LSTM:
            return std::vector<ScratchRequest>(4, {"gate", operands.input(lstmCellStateSlot).size()});
        case ADD_N: return {{"pointers to the inputs", pointer * std::ssize(operands.inputs)}};
        case MIRROR_PAD: return std::vector<ScratchRequest>(2, {"strides", word * operands.input(0).rank()});
        default: break;
    }
    if (isWeighted(operands.op->code) && inputHasType(operands, 1, ElementType::Int4)) {
        return {{"unpacked weights", Bytes(operands.input(1).elements())}};
    }
    return {};
}

Bytes persistentDataOf(const Operands& operands) {
    switch (operands.op->code) {
        case CONV_2D:
        case DEPTHWISE_CONV_2D:
        case TRANSPOSE_CONV: return 108_B + channelTables(operands);
        case FULLY_CONNECTED:
            return operands.input(1).quantization.scales.size() > 1 ? 80_B + channelTables(operands) : 80_B;
        case ADD:
        case SUB:
        case AVERAGE_POOL_2D:
        case MAX_POOL_2D:
        case L2_POOL_2D: return 72_B;
        case SOFTMAX: return inputHasType(operands, 0, ElementType::Int16) ? 84_B + 2080_B : 84_B;
        case CONCATENATION: return 56_B;
        case UNIDIRECTIONAL_SEQUENCE_LSTM: return 704_B;
        default: return 48_B;
    }
}

Objection objectionTo(const Operands& operands) {
    const OpCode code = operands.op->code;
    if (!isOneOf(code, kernelCodes)) {
        return "has no kernel there";
    }
    if (code == DEQUANTIZE && inputHasType(operands, 0, ElementType::Float16)) {
        return "reads float16, which its kernel lacks; export the model in float32 or int8";
    }
    if (isHybrid(operands)) {
        return "has integer weights with float activations; quantise the activations too";
    }
    if (isWeighted(code) && inputHasType(operands, 0, ElementType::UInt8)) {
        return "reads uint8, which its kernel lacks; quantise the model to int8";
    }
    if (std::ranges::any_of(operands.outputs, [](const Tensor* output) {
            return output != nullptr && !output->dynamic && output->elements() == 0;
        })) {
        return "has an output with a dimension of zero";
    }
    return std::nullopt;
}

}  // namespace arenascope::tflm
