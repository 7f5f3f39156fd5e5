#include "core/ir/float_ends.h"

#include <set>

#include "core/ir/array.h"

namespace arenascope {

std::vector<FloatEnd> floatEndsOf(const Graph& graph) {
    const Dataflow flow(graph);
    std::vector<FloatEnd> ends;
    // A tensor can be only one input or output.
    std::set<TensorIndex> taken(graph.inputs.begin(), graph.inputs.end());
    taken.insert(graph.outputs.begin(), graph.outputs.end());
    for (const OperatorIndex index : graph.operators.indexes()) {
        const Operator& op = graph.operators[index];
        if (op.code != OpCode::QUANTIZE && op.code != OpCode::DEQUANTIZE) {
            continue;
        }
        const bool isAtInput = op.code == OpCode::QUANTIZE;
        const TensorIndex end = isAtInput ? op.inputs.front() : op.outputs.front();
        const TensorIndex inner = isAtInput ? op.outputs.front() : op.inputs.front();
        if (isFloating(graph.tensors[end].type) && !isFloating(graph.tensors[inner].type) &&
            !graph.tensors[inner].isConstant() && flow.readers[end].size() == (isAtInput ? 1 : 0) &&
            std::ranges::count(graph.inputs, end) == (isAtInput ? 1 : 0) &&
            std::ranges::count(graph.outputs, end) == (isAtInput ? 0 : 1) && taken.insert(inner).second) {
            ends.push_back({index, end, inner});
        }
    }
    return ends;
}

}  // namespace arenascope
