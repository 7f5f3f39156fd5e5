#include "core/ir/operators/rule_table.h"

namespace arenascope {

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

ChannelRule channelRuleOf(const Operands& operands) {
    const OperatorRule* rule = ruleFor(*operands.op);
    return rule != nullptr && rule->channels != nullptr ? rule->channels(operands) : ChannelRule::Fixes;
}

std::optional<RowReach> sameRows(const Operands& /*operands*/) {
    return RowReach();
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
