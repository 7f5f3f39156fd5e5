#include "core/ir/backward_choice.h"

#include <algorithm>

#include "core/ir/backward_needs.h"

namespace arenascope {
namespace {

/// A kernel's needs leave out constants, which take no memory. A product reads one factor for the gradient of
/// the other, and PAD reads its paddings.
bool readsConstant(OpCode code, std::size_t slot, const std::vector<std::size_t>& gradients) {
    const bool isProduct = isWeighted(code) || code == OpCode::MUL || code == OpCode::DIV;
    return (isProduct || code == OpCode::PAD) && std::ranges::count(gradients, 1 - slot) > 0;
}

}  // namespace

BackwardChoice::BackwardChoice(const TrainingGraph& training, const TrainableOps& listed, BackwardRules rules)
    : graph_(training.graph),
      lossOperator_(training.lossOperator),
      listed_(listed),
      rules_(rules),
      needed_(graph_.operators.size()),
      followsWeights_(graph_.tensors.size()) {
    for (const OperatorIndex index : graph_.operators.indexes()) {
        const Operator& op = graph_.operators[index];
        const bool isInRange =
            rules == BackwardRules::WholeRange && !listed.empty() && index >= listed.begin()->first;
        needed_[index] = isInRange || !weightGradients(index).empty() ||
                         std::ranges::any_of(op.inputs, [&](TensorIndex input) {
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
    const bool endsRange = rules_ == BackwardRules::WholeRange && index == listed_.begin()->first;
    // onert-micro's loss writes the prediction's gradient alone.
    const std::size_t slots =
        rules_ == BackwardRules::WholeRange && index == lossOperator_ ? 1 : op.inputs.size();
    for (std::size_t slot = 0; slot < slots && !endsRange; ++slot) {
        const TensorIndex input = op.inputs[slot];
        if (input.valid() &&
            (rules_ == BackwardRules::Minimal ? followsWeights_[input] : carriesGradient(input))) {
            backward.gradients.push_back(slot);
        }
    }
    std::ranges::sort(backward.gradients);
    const BackwardNeeds needs = valuesRead(backward);
    for (const std::size_t slot : needs.inputs) {
        if (slot < op.inputs.size() && op.inputs[slot].valid()) {
            const bool isConstant = graph_.tensors[op.inputs[slot]].isConstant();
            (isConstant ? backward.readConstants : backward.keptInputs).push_back(slot);
        }
    }
    for (const std::size_t slot : {0U, 1U}) {
        if (slot < op.inputs.size() && op.inputs[slot].valid() &&
            graph_.tensors[op.inputs[slot]].isConstant() &&
            readsConstant(op.code, slot, backward.gradients) && std::ranges::count(needs.inputs, slot) == 0) {
            backward.readConstants.push_back(slot);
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
        return trainedSlots(graph_, graph_.operators[op], TrainedPart::All, rules_);
    }
    return listed_.contains(op) ? trainedSlots(graph_, graph_.operators[op], listed_.at(op), rules_)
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
