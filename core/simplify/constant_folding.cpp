#include "core/ir/operands.h"
#include "core/ir/operator_rules.h"
#include "core/ir/operators/shape_math.h"
#include "core/ir/side_effects.h"
#include "core/kernels/kernel.h"
#include "core/model_file/splice.h"
#include "core/simplify/simplifications.h"

namespace arenascope {

namespace {

/// Widened weights take four times their bytes. Beyond that, a constant would cost more flash than it is
/// worth.
constexpr std::int64_t mostGrowthOfConstants = 4;
constexpr Bytes smallConstant{4096};

/// The operator's results by our own kernel; none if that cannot run it.
std::vector<Array> foldedResults(const Operands& operands) {
    const OperatorRule& rule = *ruleFor(operands.op->code);
    try {
        // Planning believes some of the file's shapes without proof, and a kernel relies on them.
        const std::vector<Shape> shapes = rule.outputShapes(operands);
        for (std::size_t slot = 0; slot < operands.outputs.size(); ++slot) {
            if (withoutOnes(shapes.at(slot)) != withoutOnes(operands.output(slot).shape)) {
                return {};
            }
        }
        return resultsOnConstants(operands);
    } catch (const std::runtime_error&) {
        return {};
    }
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
    return isSmallEnough ? foldedResults(operands) : std::vector<Array>();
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
