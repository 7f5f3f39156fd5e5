#include "core/execution/execution.h"
#include "core/ir/operands.h"
#include "core/planning/search/order_problem.h"
#include "core/rewrite/simplify/simplifications.h"
#include "core/rewrite/splice.h"
#include "core/rewrite/verify.h"

namespace arenascope {

namespace {

/// Widened weights take four times their bytes. Beyond that, a constant would cost more flash than it is
/// worth.
constexpr std::int64_t mostGrowthOfConstants = 4;
constexpr Bytes smallConstant{4096};

/// The operator's results by our own kernel; none if that cannot run it.
std::vector<Array> resultsOf(const Graph& graph, Operator op) {
    auto alone = std::make_shared<Model>(Model{.graphs = {Graph()}});
    Graph& own = alone->graphs[mainGraph];
    for (auto* list : {&op.inputs, &op.outputs}) {
        for (TensorIndex& tensor : *list) {
            tensor = tensor.valid() ? own.tensors.add(graph.tensors[tensor]) : tensor;
        }
    }
    own.outputs = op.outputs;
    own.operators.add(std::move(op));
    std::vector<Array> results;
    try {
        Execution execution(trustedPlanOf(alone, {}));
        execution.run();
        for (std::size_t slot = 0; slot < own.outputs.size(); ++slot) {
            results.push_back(execution.output(slot));
        }
    } catch (const std::runtime_error&) {
        results.clear();
    }
    return results;
}

std::vector<Array> constantResultsOf(const Graph& graph, const Operator& op, bool fixesShapes) {
    const Operands operands = operandsOf(graph, op);
    if (op.code == OpCode::SHAPE && fixesShapes && !operands.input().dynamic) {
        const std::vector<double> sizes(operands.input().shape.begin(), operands.input().shape.end());
        return {arrayOf(operands.output().type, operands.output().shape, sizes)};
    }
    Bytes read;
    for (const Tensor* input : operands.inputs) {
        if (input != nullptr && (input->data.empty() || input->encoded)) {
            return {};
        }
        read += input != nullptr ? input->size() : 0_B;
    }
    const bool isSmallEnough = std::ranges::all_of(operands.outputs, [&](const Tensor* output) {
        return output->size() <= read * mostGrowthOfConstants + smallConstant;
    });
    return isSmallEnough ? resultsOf(graph, op) : std::vector<Array>();
}

}  // namespace

std::int64_t foldConstants(ModelEdit& edit, bool fixesShapes) {
    Splice splice(edit);
    std::int64_t count = 0;
    for (const OperatorIndex index : splice.order()) {
        const Operator& op = edit[index];
        const auto canBeConstant = [&](TensorIndex made) {
            return made.valid() && !splice.isOutput(made) && !edit[made].dynamic && edit[made].size() > 0_B;
        };
        if (hasSideEffects(edit.graph(), op) || !op.intermediates.empty() ||
            !std::ranges::all_of(op.outputs, canBeConstant)) {
            continue;
        }
        const std::vector<Array> results = constantResultsOf(edit.graph(), op, fixesShapes);
        for (std::size_t slot = 0; slot < results.size(); ++slot) {
            edit[op.outputs[slot]].data = edit.keep(results[slot].data);
            edit[op.outputs[slot]].signature.clear();
        }
        if (!results.empty()) {
            splice.remove(index);
            ++count;
        }
    }
    splice.finish();
    return count;
}

}  // namespace arenascope
