#include "core/planning/runtimes/onert_micro/kernels.h"

#include <limits>
#include <set>

#include "core/base/sentence.h"
#include "core/ir/training_graph.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope::onert_micro {
namespace {

using enum OpCode;

// clang-format off
constexpr std::array forwardCodes{
    ABS, ADD, ADD_N, ARG_MAX, ARG_MIN, AVERAGE_POOL_2D, BATCH_MATMUL, BATCH_TO_SPACE_ND, CAST, CEIL,
    CONCATENATION, CONV_2D, COS, DEPTHWISE_CONV_2D, DEQUANTIZE, DIV, ELU, EQUAL, EXP, EXPAND_DIMS, FILL, FLOOR,
    FLOOR_DIV, FLOOR_MOD, FULLY_CONNECTED, GATHER, GATHER_ND, GREATER, GREATER_EQUAL, GRU, L2_NORMALIZATION,
    L2_POOL_2D, LEAKY_RELU, LESS, LESS_EQUAL, LOG, LOGICAL_AND, LOGICAL_NOT, LOGICAL_OR, LOGISTIC,
    LOG_SOFTMAX, MAXIMUM, MAX_POOL_2D, MEAN, MINIMUM, MUL, NEG, NOT_EQUAL, PACK, PAD, QUANTIZE, REDUCE_MAX,
    REDUCE_PROD, RELU, RELU6, RESHAPE, ROUND, RSQRT, SELECT_V2, SHAPE, SIN, SLICE, SOFTMAX, SPACE_TO_BATCH_ND,
    SPACE_TO_DEPTH, SPLIT, SPLIT_V, SQRT, SQUARE, SQUARED_DIFFERENCE, STRIDED_SLICE, SUB, SUM, SVDF, TANH,
    TRANSPOSE, TRANSPOSE_CONV, UNPACK, WHILE, ZEROS_LIKE};
// clang-format on

constexpr std::array backwardCodes{CONV_2D, FULLY_CONNECTED, GRU,          MAX_POOL_2D,
                                   RESHAPE, SOFTMAX,         STRIDED_SLICE};

constexpr std::size_t mostInputs = 6;
constexpr std::size_t mostOutputs = 5;
constexpr std::int32_t highestRank = 6;
constexpr std::size_t svdfStateSlot = 4;
constexpr std::array<std::size_t, 2> gruWeightSlots{1, 3};

std::int32_t rowsOf(const Tensor& tensor) {
    return tensor.shape.empty() ? 1 : tensor.shape.front();
}

Refusal refusalOfForward(const Operands& operands) {
    const OpCode code = operands.op->code;
    if (!isOneOf(code, forwardCodes)) {
        return "has no kernel there";
    }
    if (operands.inputs.size() > mostInputs || operands.outputs.size() > mostOutputs) {
        return fmt::format("has more than {} inputs or {} outputs", mostInputs, mostOutputs);
    }
    if (code == DEQUANTIZE && operands.input(0).type == ElementType::Float16) {
        return "reads float16, which its kernel lacks; export the model in float32 or int8";
    }
    if (code == QUANTIZE && operands.input(0).type != ElementType::Float32) {
        return "reads integers, and its kernel takes only float32";
    }
    if (code == CONV_2D && operands.input(0).type != operands.input(1).type) {
        return "has weights of another type than its input; export the model in float32 or int8";
    }
    if (isComputedReshape(operands) && operands.output().elements() != 1) {
        return "has a computed shape; export the model with a fixed batch";
    }
    return std::nullopt;
}

Refusal refusalOfTensor(const Tensor& tensor) {
    if (tensor.rank() > highestRank) {
        return fmt::format("has more than {} dimensions", highestRank);
    }
    if (tensor.dynamic) {
        return "has a shape that only a run can tell";
    }
    if (tensor.storedAfterFlatbuffer) {
        return "has its data after the flatbuffer, where the runtime does not look";
    }
    if (tensor.elements() == 0) {
        return "has no elements";
    }
    if (tensor.hasDataVector && !tensor.isConstant()) {
        return "has an empty `data` field, so it counts as a constant and is freed before it is read";
    }
    return std::nullopt;
}

Refusal refusalOfBackward(const Operands& operands) {
    const Operator& op = *operands.op;
    if (!isOneOf(op.code, backwardCodes)) {
        return "has no backward kernel";
    }
    if (operands.output().type != ElementType::Float32 || isHybrid(operands)) {
        return "is not in float32, the only type that trains";
    }
    if (isWeighted(op.code) && op.options.activation != Activation::None &&
        op.options.activation != Activation::Relu) {
        return "has a fused activation other than RELU, which its backward kernel lacks";
    }
    if (op.code == SOFTMAX && (operands.output().rank() != 2 || rowsOf(operands.output()) != 1)) {
        return "needs the shape [1, n] for its backward pass";
    }
    return std::nullopt;
}

/// Where the real gradients were found to differ from TensorFlow's.
const char* doubtAbout(const Operands& operands, TrainedPart part) {
    const Operator& op = *operands.op;
    if (part == TrainedPart::Lower) {
        return "does not update the lower rows of its weights as asked";
    }
    if (op.code == CONV_2D && op.options.padding == Padding::Same && operands.input(1).rank() == 4 &&
        (operands.input(1).shape[1] > 1 || operands.input(1).shape[2] > 1)) {
        return "can get wrong gradients, because of its SAME padding";
    }
    if (op.code == FULLY_CONNECTED && operands.input(0).rank() > 2) {
        return "gets wrong gradients, because its input has more than two dimensions";
    }
    return nullptr;
}

void addDoubts(Schedule& schedule, const TrainedRange& range) {
    const Graph& graph = schedule.model->graphs[schedule.entry];
    std::set<std::string_view> reported;
    for (const OperatorIndex op : IndexRange<OperatorIndex>{range.first, graph.operators.nextIndex()}) {
        const auto part = range.partOf(graph, op);
        const char* doubt = part ? doubtAbout(operandsOf(graph, graph.operators[op]), *part) : nullptr;
        if (doubt != nullptr && reported.insert(doubt).second) {
            schedule.findings.push_back(
                {Level::Warning, FindingKind::WrongArithmetic,
                 fmt::format("In the real onert-micro, {} {}. Our kernels do it right.",
                             operatorLabel(*schedule.model, schedule.entry, op), doubt)});
        }
    }
    if (schedule.training->loss == Loss::CrossEntropy && !endsInSoftmax(graph)) {
        schedule.findings.push_back({Level::Warning, FindingKind::LossNeedsProbabilities,
                                     sentence("onert-micro's cross-entropy takes probabilities, but the "
                                              "model does not end in a SOFTMAX. Add one, or use {}.",
                                              cureBy("loss", "mse"))});
    }
}

}  // namespace

std::vector<ScratchRequest> forwardScratchOf(const Operands& operands) {
    std::vector<ScratchRequest> requests;
    if (operands.op->code == GRU) {
        for (const std::size_t slot : gruWeightSlots) {
            requests.push_back({"gates", operands.input(slot).size()});
        }
    }
    if (operands.op->code == SVDF) {
        requests.push_back({"state, zeroed in every run",
                            sizeOf(ElementType::Float32, operands.input(svdfStateSlot).shape)});
        if (operands.input(0).type == ElementType::Float32) {
            requests.push_back({"filter outputs", sizeOf(ElementType::Float32, {rowsOf(operands.input(0)),
                                                                                rowsOf(operands.input(1))})});
        }
    }
    return requests;
}

std::vector<ScratchRequest> backwardScratchOf(const Operands& operands, bool propagates) {
    std::vector<ScratchRequest> requests;
    if (operands.op->code == SOFTMAX && propagates) {
        requests.push_back({"a row of the Jacobian", operands.output().size()});
    }
    if (operands.op->code == GRU) {
        for (const std::size_t slot : gruWeightSlots) {
            requests.push_back(
                {"gate gradients", sizeOf(ElementType::Float32, {rowsOf(operands.input(slot))})});
        }
    }
    return requests;
}

ScratchRequest gruHistoryOf(const Operands& operands) {
    constexpr std::int32_t valuesPerTimeStep = 9;
    Shape shape = operands.output().shape;
    shape.insert(shape.begin(), {rowsOf(operands.input(0)), valuesPerTimeStep});
    return {"the gates of every time step", sizeOf(operands.output().type, shape)};
}

void addRefusals(Schedule& schedule) {
    refuseOperators(schedule, refusalOfForward);
    refuseTensors(schedule, refusalOfTensor);
    constexpr std::size_t mostIds = std::numeric_limits<std::uint16_t>::max();
    for (const Graph& graph : schedule.model->graphs) {
        if (graph.tensors.size() > mostIds || graph.operators.size() > mostIds) {
            schedule.findings.push_back(
                {Level::Error, FindingKind::Overflow,
                 fmt::format(
                     "A subgraph has {} and {}, but the 16-bit ids of the real onert-micro end at {}.",
                     counted(std::ssize(graph.tensors), "tensor"),
                     counted(std::ssize(graph.operators), "operator"), groupedDigits(mostIds))});
        }
    }
}

void reportIgnoredTransposes(Schedule& schedule) {
    std::vector<BufferId> results;
    for (const Step& step : schedule.steps) {
        const Operator* op = step.runsForward() ? schedule.operatorOf(step) : nullptr;
        if (op != nullptr && op->code == BATCH_MATMUL && step.bufferAt(Port::Output).valid() &&
            (op->options.transposeLeft || op->options.transposeRight)) {
            results.push_back(step.bufferAt(Port::Output));
        }
    }
    reportBuffers(
        schedule, Level::Error, FindingKind::WrongArithmetic, results,
        "The real onert-micro's BATCH_MATMUL ignores adj_x and adj_y, so it computes {keys} wrongly "
        "and can damage the heap. Export the model with a TRANSPOSE in front of a plain product.");
}

void addTrainingRefusals(Schedule& schedule, const TrainedRange& range) {
    const Graph& graph = schedule.model->graphs[schedule.entry];
    if (schedule.model->graphs.size() > 1) {
        refuse(schedule, "training takes models with one subgraph only");
    }
    std::vector<OperatorIndex> inRange;
    bool hasWeights = false;
    for (const OperatorIndex op : IndexRange<OperatorIndex>{range.first, graph.operators.nextIndex()}) {
        const OpCode code = graph.operators[op].code;
        hasWeights = hasWeights || (range.partOf(graph, op) && hasTrainableWeights(code));
        inRange.push_back(op);
    }
    if (!hasWeights) {
        refuse(schedule,
               sentence("the trained operators include no CONV_2D, FULLY_CONNECTED or GRU; raise {}",
                        mention("train-layers")));
    }
    refuseBackward(schedule, inRange, refusalOfBackward);
    addDoubts(schedule, range);
}

}  // namespace arenascope::onert_micro
