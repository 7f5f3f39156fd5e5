#include "core/ir/unnamed_tensor.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/runtimes/onert/onert.h"
#include "core/planning/runtimes/refusals.h"

namespace arenascope::onert {
namespace {

using enum OpCode;

// clang-format off
constexpr std::array loadableCodes{
    ABS, ADD, ADD_N, ARG_MAX, ARG_MIN, ATTENTION, AVERAGE_POOL_2D, BATCH_MATMUL, BATCH_TO_SPACE_ND,
    BCQ_FULLY_CONNECTED, BCQ_GATHER, BROADCAST_TO, CALL, CAST, CONCATENATION, CONV_2D, COS, CUSTOM,
    DEPTHWISE_CONV_2D, DEPTH_TO_SPACE, DEQUANTIZE, DIV, DYNAMIC_UPDATE_SLICE, ELU, EMBEDDING_LOOKUP, EQUAL,
    EXP, EXPAND_DIMS, FILL, FLOOR, FLOOR_DIV, FLOOR_MOD, FULLY_CONNECTED, GATHER, GELU, GREATER,
    GREATER_EQUAL, HASHTABLE_LOOKUP, IF, INSTANCE_NORM, L2_NORMALIZATION, LEAKY_RELU, LESS, LESS_EQUAL, LOG,
    LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, LOGISTIC, LOG_SOFTMAX, MAXIMUM, MAX_POOL_2D, MEAN, MINIMUM, MUL,
    NEG, NOT_EQUAL, ONE_HOT, PACK, PAD, PADV2, POW, PRELU, QUANTIZE, RANGE, RANK, REDUCE_ALL, REDUCE_ANY,
    REDUCE_MAX, REDUCE_PROD, RELU, RELU6, RELU_N1_TO_1, RESHAPE, RESIZE_BILINEAR, RESIZE_NEAREST_NEIGHBOR,
    REVERSE_V2, RMS_NORM, ROPE, ROUND, RSQRT, RUN_MODEL, SELECT, SELECT_V2, SHAPE, SIN, SLICE, SOFTMAX,
    SPACE_TO_BATCH_ND, SPACE_TO_DEPTH, SPLIT, SPLIT_V, SQRT, SQUARE, SQUARED_DIFFERENCE, SQUEEZE,
    STRIDED_SLICE, SUB, SUM, TANH, TILE, TOPK_V2, TRANSPOSE, TRANSPOSE_CONV, UNIDIRECTIONAL_SEQUENCE_LSTM,
    UNPACK, WHILE, ZEROS_LIKE};

constexpr std::array trainableCodes{
    ADD, AVERAGE_POOL_2D, CONV_2D, DEPTHWISE_CONV_2D, DIV, FULLY_CONNECTED, MAX_POOL_2D, MEAN, MUL, PAD, RELU,
    RELU6, RESHAPE, SOFTMAX, SUB};
// clang-format on

Refusal refusalOfOperator(const Operands& operands) {
    const OpCode code = operands.op->code;
    if (!isOneOf(code, loadableCodes)) {
        return "is unknown to its loader";
    }
    if (code == CUSTOM) {
        return "is a custom operator, which crashes it unless a kernel is registered for it";
    }
    if (code == TRANSPOSE_CONV && operands.inputs.size() > 3) {
        return "has a bias as its fourth input, and the loader takes only three";
    }
    if (code == DEQUANTIZE && inputHasType(operands, 0, ElementType::Float16)) {
        return "reads float16; export the model in float32 or int8";
    }
    if (code == SOFTMAX && inputHasType(operands, 0, ElementType::Int16)) {
        return "reads int16; export the model in float32 or int8";
    }
    if (code == CONV_2D && isHybrid(operands) &&
        std::ssize(operands.input(1).quantization.scales) != operands.input(1).shape.front()) {
        return "has hybrid weights without a scale for each channel";
    }
    return std::nullopt;
}

Refusal refusalOfTensor(const Tensor& tensor) {
    using enum ElementType;
    constexpr std::array unknownTypes{String, Complex64, Float64, Complex128,
                                      UInt64, Resource,  Variant, UInt16};
    if (std::ranges::count(unknownTypes, tensor.type) > 0) {
        return fmt::format("has the type {}, which its loader lacks", typeName(tensor.type));
    }
    return std::nullopt;
}

Refusal refusalOfTraining(const Operands& operands) {
    const Operator& op = *operands.op;
    if (!isOneOf(op.code, trainableCodes)) {
        return "has no training form (no kernel in the train backend), and even a frozen operator needs one";
    }
    if (op.options.dilationHeight != 1 || op.options.dilationWidth != 1) {
        return "is dilated, which its training kernel does not support";
    }
    if (isComputedReshape(operands)) {
        return "has a computed shape, and training takes no dynamic tensor; export the model with a fixed "
               "batch";
    }
    for (const Tensor* input : operands.inputs) {
        if (input != nullptr && input->variable) {
            return "reads a variable tensor, which training does not support; pass the state as an input";
        }
    }
    if (!inputHasType(operands, 0, ElementType::Float32) || isHybrid(operands)) {
        return "is not in float32, the only type that trains; use the model before quantisation";
    }
    return std::nullopt;
}

Refusal refusalOfBackward(const Operands& operands) {
    const Operator& op = *operands.op;
    if (op.code == DIV) {
        return "has no backward kernel";
    }
    if (op.code == FULLY_CONNECTED && (operands.input(0).rank() != 2 || operands.output().rank() != 2)) {
        return "needs an input and an output of rank 2 for its backward pass";
    }
    if (op.code == ADD || op.code == SUB || op.code == MUL) {
        if (operands.input(0).shape != operands.input(1).shape) {
            return "broadcasts, which its backward kernel cannot do";
        }
        if (op.inputs[0] == op.inputs[1]) {
            return "has the same input twice, which the backward planner refuses";
        }
    }
    return std::nullopt;
}

bool asksForSparseLoss(const Model& model) {
    const auto metadata = readTrainingMetadata(model);
    return metadata && metadata->sparseTargets;
}

}  // namespace

void addRefusals(Schedule& schedule) {
    refuseOperators(schedule, refusalOfOperator);
    refuseTensors(schedule, refusalOfTensor);
    if (const auto unnamed = firstUnnamedTensor(*schedule.model)) {
        refuse(schedule, fmt::format("tensor {} of subgraph {} has no name, which crashes its loader",
                                     unnamed->second, unnamed->first));
    }
    if (asksForSparseLoss(*schedule.model)) {
        refuse(schedule,
               "its CIRCLE_TRAINING metadata asks for sparse cross-entropy, which fails the load even "
               "for inference");
    }
}

void addTrainingRefusals(Schedule& schedule, const TrainingGraph& training) {
    if (schedule.model->graphs.size() > 1) {
        refuse(schedule, "training takes models with one subgraph only");
    }
    if (training.graph.outputs.size() > 1) {
        refuse(schedule, "training takes models with one output only");
    }
    refuseOperators(schedule, refusalOfTraining);
    std::vector<OperatorIndex> backward;
    for (const BackwardOperator& step : training.backward) {
        if (step.op != training.lossOperator) {
            backward.push_back(step.op);
        }
    }
    refuseBackward(schedule, backward, refusalOfBackward);
}

}  // namespace arenascope::onert
