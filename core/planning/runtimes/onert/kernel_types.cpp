// The operators and element types that onert has kernels for.

#include "core/planning/runtimes/onert/kernel_checks.h"
#include "core/planning/runtimes/short_types.h"

namespace arenascope::onert {
namespace {

using enum OpCode;
using namespace short_types;

/// The loader knows these, but no backend for a CPU does.
constexpr std::array codesWithoutKernel{BCQ_FULLY_CONNECTED, BCQ_GATHER,     EMBEDDING_LOOKUP,
                                        HASHTABLE_LOOKUP,    INSTANCE_NORM,  PRELU,
                                        RELU_N1_TO_1,        TRANSPOSE_CONV, RESIZE_NEAREST_NEIGHBOR};

struct KernelTypes {
    std::vector<OpCode> codes;
    TypeList data;  ///< Empty if the kernel takes any type.
    std::size_t dataSlot = 0;
};

/// Null for an operator without a kernel.
const KernelTypes* kernelTypesOf(OpCode code) {
    // clang-format off
    static const std::vector<KernelTypes> rows{
        {{CALL, EXPAND_DIMS, IF, RANK, RESHAPE, RUN_MODEL, SHAPE, SQUEEZE, WHILE}},
        {{ABS, ATTENTION, BATCH_MATMUL, COS, DIV, ELU, EXP, FLOOR, GELU, LEAKY_RELU, LOG, POW, RELU, RELU6,
          REVERSE_V2, RMS_NORM, ROPE, ROUND, RSQRT, SIN, SQRT, SQUARE, SQUARED_DIFFERENCE, TILE,
          UNIDIRECTIONAL_SEQUENCE_LSTM}, {f32}},
        {{SELECT, SELECT_V2}, {f32}, 1},
        {{ONE_HOT}, {f32}, 2},
        {{LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, REDUCE_ALL, REDUCE_ANY}, {boolean}},
        {{BATCH_TO_SPACE_ND, DYNAMIC_UPDATE_SLICE, FULLY_CONNECTED, L2_NORMALIZATION, LOGISTIC, LOG_SOFTMAX,
          MAXIMUM, MAX_POOL_2D, MEAN, SLICE, SPACE_TO_BATCH_ND, SPACE_TO_DEPTH, TANH}, {f32, u8}},
        {{AVERAGE_POOL_2D, CONV_2D, DEPTHWISE_CONV_2D, PAD, PADV2, QUANTIZE, RESIZE_BILINEAR, SOFTMAX},
         {f32, i8, u8}},
        {{ADD, DEPTH_TO_SPACE, SUB}, {f32, i8, u8, i32, i64}},
        {{MUL}, {f32, i8, u8, i32, i64, boolean}},
        {{CONCATENATION}, {f32, i8, u8, i16, i32, i64}},
        {{ARG_MAX, ARG_MIN}, {f32, i8, u8, i32}},
        {{MINIMUM, TOPK_V2, TRANSPOSE}, {f32, u8, i32}},
        {{GATHER}, {f32, u8, i32, boolean, ElementType::GgmlQ4}},
        {{GREATER, GREATER_EQUAL, LESS, LESS_EQUAL, SPLIT_V}, {f32, u8, i32, i64}},
        {{SPLIT}, {f32, u8, i32, i64}, 1},
        {{EQUAL, NOT_EQUAL}, {f32, u8, i32, i64, boolean}},
        {{CAST}, {f32, u8, i32, u32, i64, boolean}},
        {{ADD_N, BROADCAST_TO, FLOOR_DIV, PACK, RANGE, REDUCE_MAX, REDUCE_PROD, SUM, UNPACK, ZEROS_LIKE},
         {f32, i32}},
        {{NEG}, {f32, i32, i64}},
        {{FILL}, {f32, i32, i64}, 1},
        {{STRIDED_SLICE}, {f32, i16, i32, i64}},
        {{FLOOR_MOD}, {f32, i64}},
        {{DEQUANTIZE}, {i8, u8, i16}},
    };
    // clang-format on
    const auto row =
        std::ranges::find_if(rows, [&](const KernelTypes& each) { return isOneOf(code, each.codes); });
    return row == rows.end() ? nullptr : &*row;
}

/// onert cannot quantise to int8 as it runs, so one float32 operator inside an int8 model is no cure.
std::string cureOfType(ElementType given, const TypeList& taken) {
    const auto takes = [&](ElementType type) { return std::ranges::count(taken, type) > 0; };
    if (given == i8 || given == i16) {
        return takes(u8) ? "use the model in float32, or quantise it to uint8" : "use the model in float32";
    }
    if (given == u8 && takes(f32)) {
        return "leave this operator in float32 when you quantise";
    }
    if (given == i64 && takes(i32)) {
        return "use int32 in the model";
    }
    return given == ElementType::Float16 ? "export the model in float32" : "change the type in the model";
}

TypeList writtenTypesOf(OpCode code, ElementType input) {
    // clang-format off
    switch (code) {
        case ARG_MAX: case ARG_MIN: return {i32, i64};
        case CAST: return kernelTypesOf(CAST)->data;
        case DEQUANTIZE: return {f32};
        case GATHER: return {input == ElementType::GgmlQ4 ? f32 : input};
        case QUANTIZE: return input == f32 ? TypeList{u8, i16} : TypeList{input == i8 ? u8 : i8};
        case EQUAL: case NOT_EQUAL: case GREATER: case GREATER_EQUAL: case LESS: case LESS_EQUAL:
            return {boolean};
        default: return {input};
    }
    // clang-format on
}

Refusal refusalOfSecondInput(const Operands& operands, ElementType input) {
    const auto takesOnly = [&](std::string_view verb, const TypeList& taken) {
        return refusalOfType(operands.hasInput(1) ? &operands.input(1) : nullptr, verb, taken, cureOfType);
    };
    // clang-format off
    switch (operands.op->code) {
        case CONV_2D: case DEPTHWISE_CONV_2D:
            return takesOnly("has weights of", input == f32 ? TypeList{f32, i8, u8} : TypeList{input});
        case FULLY_CONNECTED:
            return takesOnly("has weights of", input == f32 ? TypeList{f32, i8, u8, ElementType::GgmlQ4, ElementType::GgmlQ8} : TypeList{input});
        case ADD: case BATCH_MATMUL: case DIV: case MAXIMUM: case MINIMUM: case MUL: case SUB:
            return takesOnly("has a second input of", {input});
        case PAD: case PADV2: return takesOnly("has paddings of", {i32});
        case REVERSE_V2: return takesOnly("has an axis of", {i32});
        case GATHER: return takesOnly("has indexes of", input == ElementType::GgmlQ4 ? TypeList{i32} : TypeList{i32, i64});
        default: return std::nullopt;
    }
    // clang-format on
}

}  // namespace

Refusal refusalOfKernelTypes(const Operands& operands) {
    const OpCode code = operands.op->code;
    if (code == CUSTOM) {
        return "is a custom operator, which crashes it unless a kernel is registered for it";
    }
    const KernelTypes* kernel = kernelTypesOf(code);
    if (kernel == nullptr) {
        return fmt::format("{}; build the model from other operators",
                           isOneOf(code, codesWithoutKernel) ? "has no kernel in its backends for CPUs"
                                                             : "is unknown to its loader");
    }
    if (kernel->data.empty() || !operands.hasInput(kernel->dataSlot) || operands.outputs.empty()) {
        return std::nullopt;
    }
    const Tensor& data = operands.input(kernel->dataSlot);
    if (Refusal refusal = refusalOfType(&data, "reads", kernel->data, cureOfType)) {
        return refusal;
    }
    if (Refusal refusal = refusalOfSecondInput(operands, data.type)) {
        return refusal;
    }
    return refusalOfType(operands.outputs.front(), "writes", writtenTypesOf(code, data.type), cureOfType);
}

}  // namespace arenascope::onert
