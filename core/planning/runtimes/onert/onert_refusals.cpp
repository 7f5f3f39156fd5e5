#include "core/model_file/stored_tensors.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/runtimes/onert/kernel_checks.h"
#include "core/planning/runtimes/onert/onert.h"

namespace arenascope::onert {
namespace {

using enum OpCode;

// clang-format off
/// The loader reads their options without looking whether the file has any.
constexpr std::array codesThatNeedOptions{
    ADD, AVERAGE_POOL_2D, BATCH_MATMUL, CONCATENATION, CONV_2D, DEPTHWISE_CONV_2D, DEPTH_TO_SPACE, DIV,
    FULLY_CONNECTED, GATHER, GELU, LEAKY_RELU, MAX_POOL_2D, MEAN, MUL, ONE_HOT, PACK, REDUCE_ANY, REDUCE_MAX,
    REDUCE_PROD, RESIZE_BILINEAR, SOFTMAX, SPACE_TO_DEPTH, SPLIT, SPLIT_V, SQUEEZE, STRIDED_SLICE, SUB, SUM,
    UNPACK};

constexpr std::array trainableCodes{
    ADD, AVERAGE_POOL_2D, CONV_2D, DEPTHWISE_CONV_2D, DIV, FULLY_CONNECTED, MAX_POOL_2D, MEAN, MUL, PAD, RELU,
    RELU6, RESHAPE, SOFTMAX, SUB};
// clang-format on

Refusal refusalOfStoredOperator(const Model& model, GraphIndex graph, const Operator& op) {
    if (!op.options.present && !model.imagined && isOneOf(op.code, codesThatNeedOptions)) {
        return "has no table of options, which crashes its loader; export it with one, even an empty one";
    }
    // The loader prefers the signature to the shape, so it takes such a tensor for a scalar.
    const auto seemsScalar = [&](TensorIndex input) {
        return input.valid() && model.graphs[graph].tensors[input].rank() > 0 &&
               storedFieldsOf(model, graph, input).hasEmptySignature;
    };
    if (isOneOf(op.code, {CONV_2D, DEPTHWISE_CONV_2D, FULLY_CONNECTED}) &&
        std::ranges::any_of(op.inputs, seemsScalar)) {
        return "has an input with an empty shape signature, which its loader takes for a scalar; export the "
               "model without shape signatures";
    }
    return std::nullopt;
}

std::optional<KernelFault> faultOfOperator(const Model& model, GraphIndex graph, OperatorIndex index) {
    if (model.package && graph == mainGraph) {
        return std::nullopt;  // These stand for onert's own code.
    }
    const Operator& op = model.graphs[graph].operators[index];
    const Operands operands = operandsOf(model.graphs[graph], op);
    Refusal refusal = refusalOfKernelTypes(operands);
    refusal = refusal ? refusal : refusalOfStoredOperator(model, graph, op);
    refusal = refusal ? refusal : refusalOfKernelForm(operands);
    if (refusal) {
        return KernelFault{Outcome::Refused, *refusal};
    }
    const Refusal wrong = wrongResultOf(operands);
    return wrong ? std::optional(KernelFault{Outcome::WrongResults, *wrong}) : std::nullopt;
}

void warnOfDoubtfulResults(Schedule& schedule) {
    const auto doubtOf = [&](GraphIndex index, OperatorIndex op) {
        const Graph& graph = schedule.model->graphs[index];
        return doubtfulResultOf(operandsOf(graph, graph.operators[op]));
    };
    for (const std::string& sentence : refusalsOfOperators(*schedule.model, doubtOf)) {
        schedule.findings.push_back(
            {Level::Warning, FindingKind::WrongArithmetic,
             fmt::format("By its source, onert would compute wrong results: {}.", sentence)});
    }
}

Refusal refusalOfTensor(const Tensor& tensor, const StoredFields& stored) {
    using enum ElementType;
    constexpr std::array knownTypes{Float32, Float16, Int8, UInt8,  Int16, Int32,
                                    UInt32,  Int64,   Bool, GgmlQ4, GgmlQ8};
    if (std::ranges::count(knownTypes, tensor.type) == 0) {
        return fmt::format("has the type {}, which its loader lacks; change the type in the model",
                           typeName(tensor.type));
    }
    if (!stored.hasName) {
        return "has no name, which crashes its loader; export the model with its tensors' names";
    }
    if (tensor.type == Int16 && !stored.hasQuantizationTable) {
        return "is int16 without a quantisation, which crashes its loader; use int32 for plain numbers";
    }
    if (tensor.storedAfterFlatbuffer) {
        return "has its data outside the flatbuffer, where it does not look, so it crashes; export the model "
               "with its weights inside";
    }
    if (tensor.hasDataVector && !tensor.isConstant() && tensor.elements() > 0) {
        return "has an empty `data` field, so it counts as a constant and the run crashes; export the model "
               "without that field";
    }
    if (tensor.quantization.present() &&
        tensor.quantization.scales.size() != tensor.quantization.zeroPoints.size()) {
        return "does not have one zero point for each scale; export it with as many of both";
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

void refuseOddEdges(Schedule& schedule) {
    const Graph& graph = schedule.model->graphs[mainGraph];
    const Dataflow flow(graph);
    for (const TensorIndex tensor : graph.tensors.indexes()) {
        const bool isOutput = std::ranges::count(graph.outputs, tensor) > 0;
        if (flow.producer[tensor].valid() && isOutput != flow.readers[tensor].empty()) {
            refuse(schedule,
                   fmt::format("the output '{}' must be in either pkg-outputs or model-connect, but is in {}",
                               graph.tensors[tensor].name, isOutput ? "both" : "neither"));
        }
    }
}

bool asksForSparseLoss(const Model& model) {
    const auto metadata = readTrainingMetadata(model);
    return metadata && metadata->sparseTargets;
}

}  // namespace

void addRefusals(Schedule& schedule) {
    const Model& model = *schedule.model;
    reportKernelFaults(schedule, "onert",
                       [&](GraphIndex graph, OperatorIndex op) { return faultOfOperator(model, graph, op); });
    warnOfDoubtfulResults(schedule);
    refuseTensorsAt(schedule, [&](GraphIndex graph, TensorIndex tensor) {
        return refusalOfTensor(model.graphs[graph].tensors[tensor], storedFieldsOf(model, graph, tensor));
    });
    if (model.package) {
        refuseOddEdges(schedule);
    }
    if (std::ranges::count(model.graphs[schedule.entry].operators, ATTENTION, &Operator::code) > 0) {
        schedule.assumptions.emplace_back(
            "The last position of the context stays unused: there, onert's ATTENTION reads past the end of "
            "the cache.");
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
