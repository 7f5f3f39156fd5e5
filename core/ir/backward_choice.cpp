#include "core/ir/backward_choice.h"

#include <algorithm>

#include "core/ir/backward_needs.h"

namespace arenascope {

BackwardChoice::BackwardChoice(const TrainingGraph& training, const TrainableOps& listed, BackwardRules rules)
    : graph_(training.graph),
      lossOperator_(training.lossOperator),
      listed_(listed),
      rules_(rules),
      needed_(graph_.operators.size()),
      followsWeights_(graph_.tensors.size()) {
    for (const OperatorIndex index : graph_.operators.indexes()) {
        const Operator& op = graph_.operators[index];
        needed_[index] =
            !weightGradients(index).empty() || std::ranges::any_of(op.inputs, [&](TensorIndex input) {
                return input.valid() && followsWeights_[input];
            });
        for (const TensorIndex output : op.outputs) {
            if (output.valid()) {
                followsWeights_[output] = needed_[index] && carriesGradient(output);
            }
        }
    }
}

BackwardOperator BackwardChoice::backwardOf(OperatorIndex index) const {
    const Operator& op = graph_.operators[index];
    BackwardOperator backward{index, weightGradients(index)};
    for (std::size_t slot = 0; slot < op.inputs.size(); ++slot) {
        const TensorIndex input = op.inputs[slot];
        if (input.valid() &&
            (rules_ == BackwardRules::Minimal ? followsWeights_[input] : carriesGradient(input))) {
            backward.gradients.push_back(slot);
        }
    }
    std::ranges::sort(backward.gradients);
    const BackwardNeeds needs = valuesRead(backward);
    for (const std::size_t slot : needs.inputs) {
        if (slot < op.inputs.size() && op.inputs[slot].valid() &&
            !graph_.tensors[op.inputs[slot]].isConstant()) {
            backward.keptInputs.push_back(slot);
        }
    }
    backward.keepsOutput = needs.output;
    return backward;
}

/// Shapes, indexes and conditions have no gradient.
bool BackwardChoice::carriesGradient(TensorIndex index) const {
    const Tensor& tensor = graph_.tensors[index];
    return !tensor.isConstant() && tensor.type != ElementType::Int32 && tensor.type != ElementType::Int64 &&
           tensor.type != ElementType::Bool;
}

std::vector<std::size_t> BackwardChoice::weightGradients(OperatorIndex op) const {
    if (rules_ == BackwardRules::ByOperatorType && !listed_.empty() && op >= listed_.begin()->first) {
        return trainedSlots(graph_, graph_.operators[op], TrainedPart::All);
    }
    return listed_.contains(op) ? trainedSlots(graph_, graph_.operators[op], listed_.at(op))
                                : std::vector<std::size_t>();
}

BackwardNeeds BackwardChoice::valuesRead(const BackwardOperator& backward) const {
    const Operator& op = graph_.operators[backward.op];
    if (backward.op == lossOperator_) {
        return {{0, 1}};
    }
    if (const auto needs = needsOfType(op); needs && rules_ == BackwardRules::ByOperatorType) {
        return *needs;
    }
    return needsOfKernel(operandsOf(graph_, op), backward.gradients);
}

}  // namespace arenascope
