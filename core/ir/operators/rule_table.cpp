#include "core/ir/operators/rule_table.h"

namespace arenascope {

const OperatorRule* ruleFor(OpCode code) {
    static const auto table = [] {
        std::map<OpCode, OperatorRule> rules;
        for (const auto family :
             {controlRules, elementwiseRules, generatorRules, languageRules, layerRules, layoutRules,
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

bool changesInput(OpCode code, std::size_t slot) {
    const OperatorRule* rule = ruleFor(code);
    return rule != nullptr && slot < 32 && (rule->changedInputs >> slot & 1U) != 0;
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

BackwardNeeds needsOutput(const Operands& operands, const std::vector<bool>& /*wanted*/) {
    BackwardNeeds needs{.output = true};
    switch (operands.op->code) {
        case OpCode::LOGISTIC:
            needs.whyOutput = "A sigmoid's slope is y × (1 − y), where y is its output.";
            break;
        case OpCode::TANH: needs.whyOutput = "The slope of tanh is 1 − y², where y is its output."; break;
        case OpCode::EXP:
        case OpCode::RSQRT:
        case OpCode::SQRT: needs.whyOutput = "Its slope is worked out from its output."; break;
        case OpCode::LOG_SOFTMAX:
        case OpCode::SOFTMAX:
            needs.whyOutput = "A softmax's gradient is worked out from the probabilities that it gave.";
            break;
        case OpCode::RELU:
            needs.whyOutput = "A ReLU passes a gradient only where its output was above 0.";
            break;
        default: needs.whyOutput = "It passes a gradient only where its output was not clipped.";
    }
    return needs;
}

BackwardNeeds needsInputs(const Operands& operands, const std::vector<bool>& wanted) {
    BackwardNeeds needs = needsOutputIfActivated(operands, wanted);
    needs.whyInputs.fill("Its slope is worked out from its input.");
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        if (operands.hasInput(slot) && !operands.input(slot).isConstant()) {
            needs.inputs.push_back(slot);
        }
    }
    return needs;
}

BackwardNeeds needsOutputIfActivated(const Operands& operands, const std::vector<bool>& /*wanted*/) {
    const Activation fused = operands.options().activation;
    return {.output = fused != Activation::None,
            .whyOutput = fused == Activation::Relu
                             ? "A fused ReLU passes a gradient only where its output was above 0."
                             : "The slope of a fused activation is worked out from its output."};
}

BackwardNeeds needsOtherFactor(const Operands& operands, const std::vector<bool>& wanted) {
    BackwardNeeds needs = needsOutputIfActivated(operands, wanted);
    if (operands.op->code == OpCode::MUL || operands.op->code == OpCode::BATCH_MATMUL) {
        needs.whyInputs.fill("The other factor's gradient is this one times the output's gradient.");
    } else {
        needs.whyInputs = {"The weight gradient is the input times the output's gradient.",
                           "The input's gradient is the output's gradient times the weights."};
    }
    for (const std::size_t slot : {0U, 1U}) {
        const std::size_t other = 1 - slot;
        if (other < wanted.size() && wanted[other] && !operands.input(slot).isConstant()) {
            needs.inputs.push_back(slot);
        }
    }
    return needs;
}

}  // namespace arenascope
