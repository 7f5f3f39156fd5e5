#include "core/base/limits.h"
#include "core/model_file/splice.h"
#include "core/simplify/simplifications.h"

namespace arenascope {

namespace {

/// Each result must be a tensor of its own that an operator writes, and no state may be copied.
bool canInline(const Graph& body, const Operator& call) {
    const Dataflow flow(body);
    const std::set<TensorIndex> results(body.outputs.begin(), body.outputs.end());
    return body.inputs.size() == call.inputs.size() && results.size() == body.outputs.size() &&
           results.size() == call.outputs.size() &&
           std::ranges::all_of(results, [&](TensorIndex result) { return flow.producer[result].valid(); }) &&
           std::ranges::all_of(call.outputs, &TensorIndex::valid) &&
           std::ranges::none_of(body.tensors, &Tensor::variable);
}

void inlineCall(ModelEdit& edit, Splice& splice, const Model& original, OperatorIndex index) {
    const Operator call = edit[index];
    const GraphIndex graph = call.options.firstChild;
    const Graph& body = original.graphs[graph];
    std::map<TensorIndex, TensorIndex> inCaller{{TensorIndex(), TensorIndex()}};
    for (std::size_t slot = 0; slot < body.inputs.size(); ++slot) {
        inCaller[body.inputs[slot]] = call.inputs[slot];
    }
    for (std::size_t slot = 0; slot < body.outputs.size(); ++slot) {
        inCaller[body.outputs[slot]] = call.outputs[slot];
    }
    for (const OperatorIndex inner : body.operators.indexes()) {
        Operator op = body.operators[inner];
        for (auto* list : {&op.inputs, &op.outputs, &op.intermediates}) {
            for (TensorIndex& tensor : *list) {
                if (!inCaller.contains(tensor)) {
                    inCaller[tensor] = edit.borrowTensor(body.tensors[tensor], {graph, tensor});
                }
                tensor = inCaller[tensor];
            }
        }
        splice.putBefore(index, edit.borrowOperator(std::move(op), {graph, inner}));
    }
    splice.remove(index);
}

}  // namespace

std::int64_t inlineComposites(ModelEdit& edit, const Model& original, std::set<GraphIndex>& inlined) {
    // Nested composites can unfold to any size.
    constexpr std::int64_t mostOperators = limits::operators / 10;
    std::int64_t count = 0;
    for (std::int64_t before = -1; std::exchange(before, count) != count;) {
        Splice splice(edit);
        for (const OperatorIndex op : splice.order()) {
            if (edit[op].code == OpCode::STABLEHLO_COMPOSITE &&
                std::ssize(edit.graph().operators) < mostOperators &&
                canInline(original.graphs[edit[op].options.firstChild], edit[op])) {
                inlined.insert(edit[op].options.firstChild);
                inlineCall(edit, splice, original, op);
                ++count;
            }
        }
        splice.finish();
    }
    return count;
}

}  // namespace arenascope
