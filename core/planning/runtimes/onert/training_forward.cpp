// onert plans the forward pass of training along one order and runs it along another. Claims and releases
// follow the planning order. Steps, and so lifetimes, follow the execution order.

#include "core/planning/runtimes/onert/training_layout.h"

namespace arenascope::onert {
namespace {

/// A key of onert's training tables: an operand's value, or its gradient.
struct TrainingKey {
    static constexpr int operandShift = 16;
    std::int64_t value = 0;

    TrainingKey(OperandIndex operand, bool forward)
        : value(std::int64_t{operand.value} << operandShift | (forward ? 1 : 0)) {}
    [[nodiscard]] OperandIndex operand() const { return OperandIndex(value >> operandShift); }
    [[nodiscard]] bool forward() const { return (value & 1) != 0; }
};

void addForwardSteps(TrainingLayout& layout, std::vector<OperatorIndex> order) {
    const Schedule& schedule = layout.schedule;
    std::erase(order, layout.training.lossOperator);
    const auto orderOf = [&](GraphIndex graph) {
        return graph == schedule.entry
                   ? order
                   : LoweredGraph(schedule.model->graphs[graph], Mode::Inference).executionOrder();
    };
    layout.call = layout.builder.addForwardPass({.order = orderOf}).front();
    layout.values = layout.call.buffers;
}

void addLossStep(TrainingLayout& layout) {
    const auto addValue = [&](const char* key, TensorIndex index, Role role) {
        const Tensor& tensor = layout.training.graph.tensors[index];
        layout.values.push_back(layout.builder.addBuffer({.key = key,
                                                          .name = tensor.name,
                                                          .role = role,
                                                          .size = tensor.size(),
                                                          .graph = layout.schedule.entry}));
        return layout.values.back();
    };
    const BufferId target = addValue("y_true", layout.training.target, Role::Target);
    const BufferId loss = addValue("loss", layout.training.loss, Role::Loss);
    layout.schedule.routines[layout.call.routine].target = target;
    layout.builder.keepAlive(target, StepIndex(-1));
    const StepIndex step = layout.builder.addStep(layout.lossStep(Phase::Loss));
    layout.builder.addOperand(step, {Port::Output, 0, loss, Access::Write});
}

void addTrainableConstant(TrainingLayout& layout, OperandIndex index) {
    const LoweredOperand& operand = layout.lowered.operands[index];
    const BufferId id =
        layout.put(layout.builder.addTensor(layout.schedule.entry, operand.tensor), layout.trainable);
    layout.constants[index] = id;
    Buffer& buffer = layout.builder[id];
    buffer.storage = Storage::Carried;
    buffer.rule = "onert copies every constant into this arena, trained or not.";
    if (operand.copiedFor.valid()) {
        buffer.key = fmt::format("op{}.{}", operand.copiedFor, buffer.key);
    }
    for (const OperatorIndex reader : operand.readers) {
        for (std::int32_t slot = 0; const OperandIndex input : layout.lowered.operators[reader].inputs) {
            if (input == index) {
                layout.builder.addOperand(layout.call.steps[reader].first, {Port::Input, slot, id});
            }
            ++slot;
        }
    }
}

/// onert walks two more hash tables, whose order decides the first claims in `activations` and all claims in
/// `trainable`.
void putValues(TrainingLayout& layout, const PartialGraph& part) {
    HashOrder<TrainingKey> chains;
    for (const OperandIndex operand : part.operands) {
        chains.add({operand, true});
        chains.add({operand, false});
    }
    HashOrder<TrainingKey> computed;
    for (const TrainingKey key : chains.copy()) {
        const LoweredOperand& operand = layout.lowered.operands[key.operand()];
        if (!key.forward() || layout.training.graph.tensors[operand.tensor].variable) {
            continue;
        }
        if (operand.constant) {
            addTrainableConstant(layout, key.operand());
        } else {
            computed.add(key);
        }
    }
    for (const TrainingKey key : computed) {
        const BufferId value = layout.values[layout.lowered.operands[key.operand()].tensor];
        if (layout.builder[value].storage == Storage::Transient) {
            layout.put(value, layout.activations);
        }
    }
}

void addArgmaxes(TrainingLayout& layout) {
    for (const BackwardOperator& backward : layout.training.backward) {
        const std::vector<KernelBlock> blocks = layout.blocksOf(backward.op);
        if (!blocks.empty() && blocks.front().isArgmax) {
            const BufferId argmax = layout.addKernelBlock(backward.op, 0, blocks.front());
            layout.builder.addOperand(layout.call.steps[backward.op].first,
                                      {Port::Argmax, 0, argmax, Access::Write});
        }
    }
}

StepIndex forwardStepOf(const TrainingLayout& layout, OperatorIndex op) {
    return op == layout.training.lossOperator ? layout.builder.lastStep() : layout.call.steps[op].first;
}

void addForwardTurns(TrainingLayout& layout, OperatorIndex index) {
    const Operator& op = layout.training.graph.operators[index];
    const StepIndex step = forwardStepOf(layout, index);
    layout.activations.counting.turns.push_back(
        {distinctBuffers(op.outputs, layout.values), distinctBuffers(op.inputs, layout.values), {}, step});
    if (index != layout.training.lossOperator) {
        layout.layerScope.counting.turns.push_back(
            {.defines = {layout.schedule.steps[step].bufferAt(Port::Argmax)}, .step = step});
    }
}

}  // namespace

void addTrainingForward(TrainingLayout& layout) {
    const PartialGraph part = layout.lowered.trainedPart();
    const std::vector<OperatorIndex> running = layout.lowered.executionOrder();
    const std::vector<OperatorIndex> planning = layout.lowered.planningOrder(part);
    addForwardSteps(layout, running);
    addLossStep(layout);
    putValues(layout, part);
    addArgmaxes(layout);
    for (const OperatorIndex op : planning) {
        addForwardTurns(layout, op);
    }
    if (planning != running) {
        for (const OperatorIndex op : planning) {
            layout.schedule.planningOrder.push_back(forwardStepOf(layout, op));
        }
        layout.schedule.findings.push_back(
            {Level::Note, FindingKind::TwoOrders,
             "onert plans this forward pass along one order of the operators and runs it along another, so "
             "activations that are alive together can get the same bytes."});
    }
}

}  // namespace arenascope::onert
