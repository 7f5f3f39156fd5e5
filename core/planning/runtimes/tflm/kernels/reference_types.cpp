// The element types that each reference kernel takes, from its Prepare and its Eval. CMSIS-NN and ESP-NN take
// the same ones.

#include "core/base/text.h"
#include "core/planning/runtimes/short_types.h"
#include "core/planning/runtimes/tflm/kernels/libraries.h"

namespace arenascope::tflm::reference {
namespace {

using enum OpCode;
using namespace short_types;

struct TypeRow {
    std::vector<OpCode> codes;
    TypeList data;  ///< Empty if the kernel only moves bytes, and so takes any type.
    std::size_t dataSlot = 0;
    std::vector<std::size_t> int32Slots;  ///< Axes, indexes and sizes that it reads as int32.
};

/// An operator that is not listed has no kernel.
const std::vector<TypeRow>& typeRows() {
    static const std::vector<TypeRow> rows{
        {{ASSIGN_VARIABLE, BROADCAST_TO, CALL_ONCE, IF, READ_VARIABLE, RESHAPE, SHAPE, SQUEEZE, VAR_HANDLE,
          WHILE}},
        {{CEIL, COS, EXP, FLOOR, FLOOR_DIV, FLOOR_MOD, L2_POOL_2D, LOG, NEG, ROUND, SIN, SQRT, SQUARE},
         {f32}},
        {{LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR}, {boolean}},
        {{REDUCE_ALL}, {boolean}, 0, {1}},
        {{ADD_N, DEPTH_TO_SPACE, ELU, HARD_SWISH, L2_NORMALIZATION, LOG_SOFTMAX, MIRROR_PAD, SPACE_TO_DEPTH,
          SVDF},
         {f32, i8}},
        {{ARG_MAX, ARG_MIN, CUMSUM, GATHER, GATHER_ND, REDUCE_MAX, REDUCE_MIN, RESIZE_BILINEAR},
         {f32, i8},
         0,
         {1}},
        {{BATCH_TO_SPACE_ND, SPACE_TO_BATCH_ND}, {f32, i8}, 0, {1, 2}},
        {{EMBEDDING_LOOKUP}, {f32, i8}, 1, {0}},
        {{ABS, AVERAGE_POOL_2D, BATCH_MATMUL, CONV_2D, DEPTHWISE_CONV_2D, FULLY_CONNECTED, LEAKY_RELU,
          LOGISTIC, MAX_POOL_2D, PRELU, RELU, RELU6, RSQRT, SOFTMAX, TANH, UNIDIRECTIONAL_SEQUENCE_LSTM},
         {f32, i8, i16}},
        {{EXPAND_DIMS, MEAN, RESIZE_NEAREST_NEIGHBOR, SUM, TRANSPOSE}, {f32, i8, i16}, 0, {1}},
        {{SELECT_V2}, {f32, i8, i16}, 1},
        {{TRANSPOSE_CONV}, {f32, i8, i16}, slots::transposeConvInput},
        {{DIV}, {f32, i8, i32}},
        {{FILL}, {f32, i8, i32}, 1},
        {{ADD, DYNAMIC_UPDATE_SLICE, MUL, SPLIT_V, SQUARED_DIFFERENCE, SUB, UNPACK}, {f32, i8, i16, i32}},
        {{PAD, PADV2}, {f32, i8, i16, i32}, 0, {1}},
        {{SPLIT}, {f32, i8, i16, i32}, 1},
        {{SLICE}, {f32, i8, i16, i32, boolean}},
        {{STRIDED_SLICE}, {f32, i8, i16, i32, boolean}, 0, {1, 2, 3}},
        {{GREATER_EQUAL, LESS, LESS_EQUAL, ZEROS_LIKE}, {f32, i8, i32, i64}},
        {{EQUAL, NOT_EQUAL}, {f32, i8, i32, i64, boolean}},
        {{GREATER, MAXIMUM, MINIMUM, PACK}, {f32, i8, i16, i32, i64}},
        {{CONCATENATION}, {f32, i8, i16, i32, i64, boolean}},
        {{REVERSE_V2}, {f32, i8, u8, i16, i32, i64, boolean}, 0, {1}},
        {{BROADCAST_ARGS}, {i32, i64}},
        {{CAST}, {f32, i8, i16, i32, u32, boolean}},
        {{DEQUANTIZE}, {i8, u8, i16}},
        {{QUANTIZE}, {f32, i8, u8, i16, i32}},
    };
    return rows;
}

const TypeRow* typeRowOf(OpCode code) {
    static const std::map<OpCode, const TypeRow*> byCode = [] {
        std::map<OpCode, const TypeRow*> rows;
        for (const TypeRow& row : typeRows()) {
            for (const OpCode each : row.codes) {
                rows[each] = &row;
            }
        }
        return rows;
    }();
    const auto found = byCode.find(code);
    return found == byCode.end() ? nullptr : found->second;
}

/// The other kernels look at the types only when they run.
bool checksTypesInPrepare(OpCode code) {
    // clang-format off
    constexpr std::array codes{
        ABS, ADD_N, AVERAGE_POOL_2D, BATCH_MATMUL, BROADCAST_ARGS, CEIL, CONCATENATION, CONV_2D, COS, CUMSUM,
        DEPTH_TO_SPACE, DEPTHWISE_CONV_2D, DEQUANTIZE, EMBEDDING_LOOKUP, EXP, FULLY_CONNECTED, GATHER,
        GATHER_ND, L2_NORMALIZATION, L2_POOL_2D, LOG, LOGICAL_NOT, MAX_POOL_2D, QUANTIZE, REDUCE_ALL,
        REVERSE_V2, ROUND, RSQRT, SIN, SOFTMAX, SPACE_TO_DEPTH, SQRT, SQUARE, SVDF, TRANSPOSE_CONV,
        UNIDIRECTIONAL_SEQUENCE_LSTM};
    // clang-format on
    return isOneOf(code, codes);
}

std::string cureFor(ElementType given, const TypeList& taken) {
    const auto takes = [&](ElementType type) { return std::ranges::count(taken, type) > 0; };
    if (given == ElementType::Float16) {
        return "export the model in float32 or int8";
    }
    if (given == u8 && takes(i8)) {
        return "convert with int8 input and output, and int8 inside";
    }
    if (given == i64 && takes(i32)) {
        return "use int32 in the model";
    }
    if ((given == i8 || given == i16) && takes(f32)) {
        return "leave this operator in float32 when you quantise";
    }
    return "change the type in the model";
}

void refuseOtherTypes(Preparation& kernel, const Tensor* tensor, std::string_view verb,
                      const TypeList& taken) {
    if (Refusal refusal = refusalOfType(tensor, verb, taken, cureFor)) {
        kernel.refuse(std::move(*refusal));
    }
}

/// The types that it can write, for those operators whose output has another type than their data.
TypeList outputTypesOf(OpCode code, ElementType input) {
    switch (code) {
        case ARG_MAX:
        case ARG_MIN: return {i32};
        case CAST: return {f32, i8, i16, i32, u32};
        case DEQUANTIZE: return {f32};
        case QUANTIZE:
            if (input == i8) {
                return {i8, u8, i16, i32};
            }
            return input == i16 ? TypeList{i8, i16, i32} : input == u8 ? TypeList{i8} : TypeList{i8, i16};
        case SOFTMAX: return input == i8 ? TypeList{i8, i16} : TypeList{input};
        case EMBEDDING_LOOKUP: return input == i8 ? TypeList{i8, f32} : TypeList{input};
        case EQUAL:
        case NOT_EQUAL:
        case GREATER:
        case GREATER_EQUAL:
        case LESS:
        case LESS_EQUAL: return {boolean};
        default: return {input};
    }
}

void checkWeightTypes(Preparation& kernel, ElementType input) {
    const OpCode code = kernel.code();
    const bool unpacksInt4 = code == CONV_2D || code == DEPTHWISE_CONV_2D || code == FULLY_CONNECTED;
    if (!unpacksInt4 && code != TRANSPOSE_CONV && code != SVDF && code != UNIDIRECTIONAL_SEQUENCE_LSTM &&
        code != BATCH_MATMUL) {
        return;
    }
    const Tensor* weights = kernel.in(code == UNIDIRECTIONAL_SEQUENCE_LSTM ? 2 : 1);
    if (input == f32 && weights != nullptr && bitsOf(weights->type) <= 8) {
        kernel.refuse("has integer weights with float activations; quantise the activations too");
    } else if (input == f32 || code == BATCH_MATMUL) {
        refuseOtherTypes(kernel, weights, "has a second input of", {input});
    } else {
        refuseOtherTypes(kernel, weights, "has weights of",
                         unpacksInt4 && input == i8 ? TypeList{i8, i4} : TypeList{i8});
    }
}

void checkOtherOperandTypes(Preparation& kernel, ElementType input) {
    const bool int16 = input == i16;
    switch (kernel.code()) {
        case PRELU: return int16 ? refuseOtherTypes(kernel, kernel.in(1), "has slopes of", {i8}) : void();
        case CONV_2D:
            return int16 ? refuseOtherTypes(kernel, kernel.in(2), "has a bias of", {i32, i64}) : void();
        case DEPTHWISE_CONV_2D:
        case TRANSPOSE_CONV:
            if (int16 &&
                hasType(kernel.in(kernel.code() == TRANSPOSE_CONV ? slots::transposeConvBias : 2), i32)) {
                kernel.reportFault(
                    Outcome::WrongResults,
                    "has an int32 bias, which its int16 kernel reads as int64; convert with int64 biases");
            }
            return;
        case UNIDIRECTIONAL_SEQUENCE_LSTM:
            return refuseOtherTypes(kernel, kernel.in(slots::lstmCellState), "has a cell state of",
                                    {f32, i16});
        default: return;
    }
}

}  // namespace

void checkTypes(Preparation& kernel) {
    const TypeRow* row = typeRowOf(kernel.code());
    if (row == nullptr) {
        kernel.refuse(
            "has no kernel there; build the model from other operators, or write the kernel yourself");
        kernel.doubt(Knowledge::Estimated);
        return;
    }
    // CMSIS-NN's ADD, unlike the reference one, checks them in Prepare too.
    if (!kernel.isInvoked && !checksTypesInPrepare(kernel.code()) && kernel.code() != ADD) {
        return;
    }
    if (kernel.code() == SHAPE) {
        refuseOtherTypes(kernel, kernel.out(), "writes", {i32});
    }
    const Tensor* data = kernel.in(row->dataSlot);
    if (row->data.empty() || data == nullptr) {
        return;
    }
    refuseOtherTypes(kernel, data, "reads", row->data);
    checkWeightTypes(kernel, data->type);
    refuseOtherTypes(kernel, kernel.out(), "writes", outputTypesOf(kernel.code(), data->type));
    checkOtherOperandTypes(kernel, data->type);
    for (const std::size_t slot : row->int32Slots) {
        refuseOtherTypes(kernel, kernel.in(slot), "has axes, indexes or sizes of", {i32});
    }
}

}  // namespace arenascope::tflm::reference
