#include "core/ir/training_graph.h"

#include <algorithm>
#include <numeric>

#include "core/base/sentence.h"
#include "core/ir/backward_choice.h"
#include "core/ir/backward_needs.h"

namespace arenascope {
namespace {

enum class Learnt : std::int8_t { Nothing, Weights, Bias };

Learnt whatIsLearnt(OpCode code, std::size_t slot, const Tensor& constant) {
    using enum OpCode;
    const auto bySlot = [slot](std::size_t lastWeights, std::size_t bias) {
        return slot == bias                       ? Learnt::Bias
               : slot >= 1 && slot <= lastWeights ? Learnt::Weights
                                                  : Learnt::Nothing;
    };
    if (hasTrainableWeights(code)) {
        return bySlot(code == GRU ? 4 : 1, 2);
    }
    if (constant.type != ElementType::Float32) {
        return Learnt::Nothing;
    }
    if (isOneOf(code, {TRANSPOSE_CONV, BATCH_MATMUL, RMS_NORM, INSTANCE_NORM})) {
        return bySlot(1, code == TRANSPOSE_CONV ? 3 : 2);
    }
    return constant.normPart == NormPart::Scale    ? Learnt::Weights
           : constant.normPart == NormPart::Offset ? Learnt::Bias
                                                   : Learnt::Nothing;
}

void addLossOperator(TrainingGraph& training) {
    Graph& graph = training.graph;
    training.prediction = graph.outputs.front();
    const Shape shape = graph.tensors[training.prediction].shape;
    training.target = graph.tensors.add({.name = "target", .shape = shape});
    training.loss = graph.tensors.add({.name = "loss", .shape = {shape.empty() ? 1 : shape.front()}});
    training.lossOperator = graph.operators.add(
        {.inputs = {training.prediction, training.target}, .outputs = {training.loss}, .customName = "LOSS"});
}

/// Depth first from the loss through the producers of each input, reversed.
std::vector<OperatorIndex> orderFromLoss(const TrainingGraph& training, const Dataflow& flow) {
    struct Visit {
        OperatorIndex op;
        std::size_t nextInput = 0;
    };
    std::vector<OperatorIndex> finished;
    IndexedVector<OperatorIndex, bool> seen(training.graph.operators.size());
    std::vector<Visit> path{{training.lossOperator}};
    while (!path.empty()) {
        const std::vector<TensorIndex>& inputs = training.graph.operators[path.back().op].inputs;
        if (path.back().nextInput == inputs.size()) {
            finished.push_back(path.back().op);
            path.pop_back();
            continue;
        }
        const TensorIndex input = inputs[path.back().nextInput++];
        if (input.valid() && flow.producer[input].valid() && !seen[flow.producer[input]]) {
            seen[flow.producer[input]] = true;
            path.push_back({flow.producer[input]});
        }
    }
    std::ranges::reverse(finished);
    return finished;
}

std::vector<OperatorIndex> reversedFileOrder(const Graph& graph) {
    std::vector<OperatorIndex> order(graph.operators.size());
    std::iota(order.rbegin(), order.rend(), OperatorIndex(0));
    return order;
}

void addOnce(std::vector<TrainingNode>& nodes, TrainingNode node) {
    if (nodes.empty() || nodes.back() != node) {
        nodes.push_back(node);
    }
}

void linkForward(TrainingGraph& training, const Dataflow& flow) {
    for (const TensorIndex tensor : training.graph.tensors.indexes()) {
        if (flow.producer[tensor].valid()) {
            training.values[tensor].definitions.push_back({flow.producer[tensor]});
        }
        for (const OperatorIndex reader : flow.readers[tensor]) {
            training.values[tensor].uses.push_back({reader});
        }
    }
}

void linkBackward(TrainingGraph& training, const BackwardOperator& backward) {
    const Operator& op = training.graph.operators[backward.op];
    const TrainingNode node{backward.op, true};
    for (const auto* slots : {&backward.keptInputs, &backward.readConstants}) {
        for (const std::size_t slot : *slots) {
            addOnce(training.values[op.inputs[slot]].uses, node);
        }
    }
    for (const std::size_t slot : backward.gradients) {
        addOnce(training.gradients[op.inputs[slot]].definitions, node);
    }
    for (const TensorIndex output : op.outputs) {
        if (output.valid() && backward.keepsOutput) {
            addOnce(training.values[output].uses, node);
        }
        if (output.valid() && !training.gradients[output].definitions.empty()) {
            addOnce(training.gradients[output].uses, node);
        }
    }
}

std::optional<std::string> refusalOfBackward(const Graph& graph, const BackwardOperator& backward) {
    const Operator& op = graph.operators[backward.op];
    if (!hasBackwardKernel(op.code)) {
        return "has no backward kernel";
    }
    for (const std::size_t slot : backward.gradients) {
        const Tensor& input = graph.tensors[op.inputs[slot]];
        if (input.type != ElementType::Float32) {
            return fmt::format("reads {}, and only float32 can be trained", input.description());
        }
        if (input.variable || input.dynamic) {
            return input.variable ? "reads a variable tensor" : "reads a tensor that is sized at run time";
        }
    }
    return std::nullopt;
}

}  // namespace

TrainingGraph::TrainingGraph(const Model& model, GraphIndex entry, const TrainableOps& listed,
                             BackwardRules rules)
    : graph(model.graphs[entry]) {
    requireTrainingOutput(model, entry);
    addLossOperator(*this);
    const Dataflow flow(graph);
    values.resize(graph.tensors.size());
    gradients.resize(graph.tensors.size());
    linkForward(*this, flow);

    const BackwardChoice choice(*this, listed, rules);
    const bool isWholeRange = rules == BackwardRules::WholeRange;
    for (const OperatorIndex op : isWholeRange ? reversedFileOrder(graph) : orderFromLoss(*this, flow)) {
        // An operator that reaches the loss through shapes or indexes alone gets no gradient.
        const bool reached =
            op == lossOperator || std::ranges::any_of(graph.operators[op].outputs, [&](TensorIndex output) {
                return output.valid() && !gradients[output].definitions.empty();
            });
        if (!(reached || isWholeRange) || !choice.needs(op)) {
            continue;
        }
        backward.push_back(choice.backwardOf(op));
        linkBackward(*this, backward.back());
        if (listed.contains(op) && !trainedSlots(graph, graph.operators[op], listed.at(op), rules).empty()) {
            // Only a convolution's or a dense layer's weights have halves, and an offset is all that its ADD
            // has.
            const OpCode code = graph.operators[op].code;
            const bool isWhole = isOneOf(code, {OpCode::ADD, OpCode::SUB}) ||
                                 (!isWeighted(code) && listed.at(op) != TrainedPart::Bias);
            trained[op] = isWhole ? TrainedPart::All : listed.at(op);
        }
    }
}

std::string TrainingGraph::label(TrainingNode node) const {
    const std::string name = node.op == lossOperator ? "the loss"
                                                     : fmt::format("operator {} ({})", node.op,
                                                                   graph.operators[node.op].typeName());
    return node.backward ? "the backward of " + name : name;
}

std::optional<Sentence> TrainingGraph::refusal() const {
    if (trained.empty()) {
        return sentence(
            "none of the chosen operators has constant weights that the loss depends on; choose a "
            "convolution, "
            "a FULLY_CONNECTED, a GRU or a norm with {} or {}",
            mention("train-layers"), mention("trainable-ops"));
    }
    std::optional<Sentence> message;
    OperatorIndex latest;
    for (const BackwardOperator& step : backward) {
        const auto cause = step.op == lossOperator ? std::nullopt : refusalOfBackward(graph, step);
        if (cause && step.op > latest) {
            latest = step.op;
            message = fmt::format("{} {}", label({step.op}), *cause);
        }
    }
    if (!message) {
        return std::nullopt;
    }
    Graph withoutLoss{.operators = graph.operators};
    withoutLoss.operators.pop_back();
    return sentence("{}; {}", *message, adviceToSkip(withoutLoss, latest));
}

void requireTrainingOutput(const Model& model, GraphIndex entry) {
    const Graph& graph = model.graphs[entry];
    require(!graph.outputs.empty() && !graph.tensors[graph.outputs.front()].isConstant(),
            "{}: training needs a computed first output for the loss to judge", model.name);
}

bool isWeighted(OpCode code) {
    return code == OpCode::CONV_2D || code == OpCode::DEPTHWISE_CONV_2D || code == OpCode::FULLY_CONNECTED;
}

bool hasTrainableWeights(OpCode code) {
    return isWeighted(code) || code == OpCode::GRU;
}

std::vector<std::size_t> trainedSlots(const Graph& graph, const Operator& op, TrainedPart part,
                                      BackwardRules rules) {
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < op.inputs.size(); ++slot) {
        if (!op.inputs[slot].valid() || !graph.tensors[op.inputs[slot]].isConstant() ||
            (rules != BackwardRules::Minimal && !hasTrainableWeights(op.code))) {
            continue;
        }
        const Learnt kind = whatIsLearnt(op.code, slot, graph.tensors[op.inputs[slot]]);
        if (kind == Learnt::Bias || (kind == Learnt::Weights && part != TrainedPart::Bias)) {
            slots.push_back(slot);
        }
    }
    return slots;
}

TrainableOps listedOperators(const Model& model, GraphIndex entry, std::int32_t layers,
                             const TrainableOps& chosen) {
    const auto& operators = model.graphs[entry].operators;
    for (const auto& [op, part] : chosen) {
        require(operators.has(op), "{}: {} names operator {}, but the model has only {}", model.name,
                mention("trainable-ops"), op, counted(std::ssize(operators), "operator"));
    }
    require(layers >= 0, "{} cannot be {}; 0 trains all operators", mention("train-layers"), layers);
    TrainableOps listed;
    const auto [firstAdded, pastAdded] = model.addedOperators;
    for (const auto& [op, part] : chosen) {
        listed[op < firstAdded ? op : op + (pastAdded.value - firstAdded.value)] = part;
    }
    if (!chosen.empty()) {
        return listed;
    }
    const OperatorIndex first(layers == 0 ? 0 : std::max(operators.nextIndex().value - layers, 0));
    for (const OperatorIndex op : IndexRange<OperatorIndex>{first, operators.nextIndex()}) {
        listed.emplace_hint(listed.end(), op, TrainedPart::All);
    }
    return listed;
}

std::string trainableOpsText(const TrainableOps& operators) {
    std::string text;
    for (const auto& [op, part] : operators) {
        text += fmt::format("{}{}:{}", text.empty() ? "" : ",", op, nameOf(part));
    }
    return text;
}

Sentence adviceToSkip(const Graph& graph, OperatorIndex op) {
    const std::span later = std::span(graph.operators).subspan(static_cast<std::size_t>(op.value) + 1);
    if (std::ranges::none_of(later, hasTrainableWeights, &Operator::code)) {
        return "no weights come after it, so export the model without it, in float32";
    }
    return sentence("train only what comes after it, with {}", cureBy("train-layers", later.size()));
}

OperatorIndex indexInOptions(const Model& model, OperatorIndex op) {
    const auto [first, past] = model.addedOperators;
    return op < past ? op : op - (past.value - first.value);
}

}  // namespace arenascope
