#include "core/ir/operands.h"

#include "core/base/error.h"

namespace arenascope {

const Tensor& Operands::input(std::size_t slot) const {
    require(hasInput(slot), "input {} is missing", slot);
    return *inputs[slot];
}

const Tensor& Operands::output(std::size_t slot) const {
    require(slot < outputs.size() && outputs[slot] != nullptr, "output {} is missing", slot);
    return *outputs[slot];
}

Operands operandsOf(const Graph& graph, const Operator& op) {
    const auto lookUp = [&](const std::vector<TensorIndex>& indexes) {
        std::vector<const Tensor*> tensors;
        tensors.reserve(indexes.size());
        for (const TensorIndex index : indexes) {
            tensors.push_back(index.valid() ? &graph.tensors[index] : nullptr);
        }
        return tensors;
    };
    return {&op, lookUp(op.inputs), lookUp(op.outputs), lookUp(op.intermediates)};
}

}  // namespace arenascope
