#include "core/model_file/splice.h"

#include "core/ir/side_effects.h"

namespace arenascope {

Splice::Splice(ModelEdit& edit)
    : edit_(edit),
      order_(edit.order()),
      producers_(edit.graph().tensors.size()),
      readers_(producers_.size()),
      outputs_(edit.graph().outputs.begin(), edit.graph().outputs.end()) {
    for (const OperatorIndex op : order_) {
        for (const TensorIndex input : edit[op].inputs) {
            if (input.valid()) {
                readers_[input].push_back(op);
            }
        }
        for (const TensorIndex output : edit[op].outputs) {
            if (output.valid()) {
                producers_[output] = op;
            }
        }
    }
}

TensorIndex Splice::reshapedTwin(TensorIndex like, Shape shape) {
    const Tensor& model = edit_[like];
    return edit_.addTensor({.name = model.name,
                            .type = model.type,
                            .shape = std::move(shape),
                            .quantization = model.quantization},
                           like);
}

void Splice::finish() {
    if (before_.empty() && removed_.empty() && redirected_.empty()) {
        return;
    }
    std::vector<OperatorIndex> spliced;
    for (const OperatorIndex old : order_) {
        std::ranges::copy(before_[old], std::back_inserter(spliced));
        if (!removed_.contains(old)) {
            spliced.push_back(old);
        }
    }
    std::set<TensorIndex> needed = outputs_;
    std::vector<OperatorIndex> kept;
    std::ranges::reverse(spliced);
    for (const OperatorIndex index : spliced) {
        Operator& op = edit_[index];
        if (hasSideEffects(edit_.graph(), op) ||
            std::ranges::any_of(op.outputs, [&](TensorIndex made) { return needed.contains(made); })) {
            for (TensorIndex& input : op.inputs) {
                while (redirected_.contains(input)) {
                    input = redirected_[input];
                }
                needed.insert(input);
            }
            kept.push_back(index);
        }
    }
    edit_.setOrder({kept.rbegin(), kept.rend()});
}

bool isPlainTensor(const Tensor& tensor) {
    return !tensor.dynamic && !tensor.variable && !tensor.encoded && tensor.quantization.scales.size() <= 1;
}

}  // namespace arenascope
