#include "core/planning/runtimes/training_steps.h"

#include <algorithm>

#include "core/ir/backward_needs.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {

void addOutputGradients(Step& backward, const Operator& op, const TensorBuffers& gradients) {
    for (std::int32_t slot = 0; slot < std::ssize(op.outputs); ++slot) {
        if (const TensorIndex output = op.outputs[slot]; output.valid() && gradients[output].valid()) {
            backward.operands.push_back({Port::OutputGradient, slot, gradients[output]});
        }
    }
}

void addKernelReads(Step& backward, const Step& forward, const Model& model) {
    const Graph& graph = model.graphs[forward.graph];
    const Operator& op = graph.operators[forward.op];
    if (!hasBackwardKernel(op.code)) {
        return;
    }
    std::vector<std::size_t> gradients;
    for (const Operand& operand : backward.operands) {
        if (operand.port == Port::InputGradient) {
            gradients.push_back(static_cast<std::size_t>(operand.slot));
        }
    }
    const BackwardNeeds needs = needsOfKernel(operandsOf(graph, op), gradients);
    const bool hasArgmax = forward.bufferAt(Port::Argmax).valid();
    const auto isRead = [&](const Operand& operand) {
        const auto slot = static_cast<std::size_t>(operand.slot);
        if (operand.port == Port::Input) {
            return graph.tensors[op.inputs[slot]].isConstant() ||
                   (!hasArgmax && std::ranges::count(needs.inputs, slot) > 0);
        }
        return operand.port == Port::Argmax || (operand.port == Port::Output && slot == 0 && needs.output);
    };
    for (const Operand& operand : forward.operands) {
        if (isRead(operand)) {
            backward.operands.push_back({operand.port, operand.slot, operand.buffer, Access::Read});
        }
    }
}

Step updateStep(const Schedule& schedule, OperatorIndex op,
                const std::map<std::int32_t, WeightUpdate>& weights, TrainedPart part) {
    Step step{.phase = Phase::Update,
              .graph = schedule.entry,
              .op = op,
              .type = schedule.training->optimizer == Optimizer::Adam ? "ADAM" : "SGD",
              .part = part};
    for (const auto& [slot, update] : weights) {
        step.operands.push_back({Port::Input, slot, update.gradient, Access::Read});
        step.operands.push_back({Port::Output, slot, update.weight, Access::Modify});
        if (update.firstMoment.valid()) {
            step.operands.push_back({Port::FirstMoment, slot, update.firstMoment, Access::Modify});
            step.operands.push_back({Port::SecondMoment, slot, update.secondMoment, Access::Modify});
        }
    }
    return step;
}

std::array<BufferId, 2> addMoments(ScheduleBuilder& builder, const Buffer& gradient) {
    Buffer first = gradient;
    first.role = Role::OptimizerState;
    first.storage = Storage::Carried;
    first.rule.clear();
    Buffer second = first;
    first.key += ".m";
    second.key += ".v";
    return {builder.addBuffer(std::move(first)), builder.addBuffer(std::move(second))};
}

float samplesIn(const Tensor& prediction) {
    return prediction.rank() > 1 ? static_cast<float>(std::max(prediction.shape.front(), 1)) : 1;
}

bool endsInSoftmax(const Graph& graph) {
    return std::ranges::any_of(graph.operators, [&](const Operator& op) {
        return op.code == OpCode::SOFTMAX && std::ranges::count(op.outputs, graph.outputs.front()) > 0;
    });
}

TrainingGraph trainingGraphOf(const Schedule& schedule) {
    const PlanOptions& options = schedule.options;
    return {*schedule.model, schedule.entry,
            listedOperators(*schedule.model, schedule.entry, options.training.trainLayers.value_or(0),
                            options.training.trainableOps),
            traitsOf(options).backwardRules};
}

}  // namespace arenascope
