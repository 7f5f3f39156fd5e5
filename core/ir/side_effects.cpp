#include "core/ir/side_effects.h"

#include <algorithm>

#include "core/ir/operator_rules.h"

namespace arenascope {

bool hasSideEffects(const Graph& graph, const Operator& op) {
    const auto isState = [&](TensorIndex index) {
        return index.valid() &&
               (graph.tensors[index].variable || graph.tensors[index].type == ElementType::Resource);
    };
    return ruleFor(op.code) == nullptr || ruleFor(op.code)->changedInputs != 0 || !op.children().empty() ||
           op.outputs.empty() || std::ranges::any_of(op.inputs, isState) ||
           std::ranges::any_of(op.outputs, isState);
}

}  // namespace arenascope
