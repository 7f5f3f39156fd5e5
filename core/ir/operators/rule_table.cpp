#include "core/ir/operators/rule_table.h"

#include "core/ir/operators/window_geometry.h"

namespace arenascope {
namespace {

/// Each output row must end below the first input row that it reads. That gap is concave in the row number,
/// so it is widest at an end, or where the window leaves the padding.
Bytes rowWindowDistance(const WindowAxis& rows, Bytes inputRow, Bytes outputRow) {
    const std::int64_t lastPadded = rows.padding / rows.stride;
    Bytes distance;
    for (const std::int64_t candidate : {std::int64_t{0}, lastPadded, lastPadded + 1, rows.output - 1}) {
        const std::int64_t row = std::min(candidate, rows.output - 1);
        distance =
            std::max(distance, outputRow * (row + 1) - inputRow * std::max<std::int64_t>(rows.start(row), 0));
    }
    return distance;
}

}  // namespace

const OperatorRule* ruleFor(OpCode code) {
    static const auto table = [] {
        std::map<OpCode, OperatorRule> rules;
        for (const auto family : {controlRules, elementwiseRules, generatorRules, layerRules, layoutRules,
                                  lookupRules, recurrentRules, reduceRules, spatialRules, viewRules}) {
            for (const RuleRow& row : family()) {
                for (const OpCode listed : row.codes) {
                    rules.emplace(listed, row.rule);
                }
            }
        }
        return rules;
    }();
    const auto found = table.find(code);
    return found == table.end() ? nullptr : &found->second;
}

std::optional<Bytes> safeDistance(const Operands& operands, std::size_t slot) {
    const OperatorRule* rule = ruleFor(operands.op->code);
    if (rule == nullptr || rule->sharing == Sharing::Never || !operands.hasInput(slot)) {
        return std::nullopt;
    }
    const Tensor& read = operands.input(slot);
    const Tensor& made = operands.output();
    if (read.dynamic || made.dynamic || (slot != 0 && rule->sharing != Sharing::Elementwise)) {
        return std::nullopt;
    }
    if (rule->sharing != Sharing::RowWindow) {
        const bool sameSize = read.size() == made.size() && read.elements() == made.elements();
        return sameSize ? std::optional(0_B) : std::nullopt;
    }
    const WindowGeometry geometry = windowGeometry(operands);
    if (geometry.batches != 1 || made.elements() == 0) {
        return std::nullopt;
    }
    return rowWindowDistance(geometry.rows, read.size() / geometry.rows.input,
                             made.size() / geometry.rows.output);
}

std::vector<Shape> shapeOfInput(const Operands& operands) {
    return {operands.input().shape};
}

std::vector<Shape> declaredShapes(const Operands& operands) {
    std::vector<Shape> shapes;
    shapes.reserve(operands.outputs.size());
    for (const Tensor* output : operands.outputs) {
        shapes.push_back(output == nullptr ? Shape{} : output->shape);
    }
    return shapes;
}

BackwardNeeds needsNothing(const Operands& /*operands*/, const std::vector<bool>& /*wanted*/) {
    return {};
}

BackwardNeeds needsOutput(const Operands& /*operands*/, const std::vector<bool>& /*wanted*/) {
    return {.output = true};
}

BackwardNeeds needsOutputIfActivated(const Operands& operands, const std::vector<bool>& /*wanted*/) {
    return {.output = operands.options().activation != Activation::None};
}

BackwardNeeds needsOtherFactor(const Operands& operands, const std::vector<bool>& wanted) {
    BackwardNeeds needs = needsOutputIfActivated(operands, wanted);
    for (const std::size_t slot : {0U, 1U}) {
        const std::size_t other = 1 - slot;
        if (other < wanted.size() && wanted[other] && !operands.input(slot).isConstant()) {
            needs.inputs.push_back(slot);
        }
    }
    return needs;
}

}  // namespace arenascope
