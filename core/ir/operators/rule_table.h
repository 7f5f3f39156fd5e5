#pragma once

#include "core/ir/operator_rules.h"

namespace arenascope {

struct RuleRow {
    std::vector<OpCode> codes;
    OperatorRule rule;
};

/// Each family's file has one function that lists its rules; rule_table.cpp joins them.
using RuleRows = std::vector<RuleRow>;

RuleRows controlRules();
RuleRows elementwiseRules();
RuleRows generatorRules();
RuleRows languageRules();
RuleRows layerRules();
RuleRows layoutRules();
RuleRows lookupRules();
RuleRows recurrentRules();
RuleRows reduceRules();
RuleRows spatialRules();
RuleRows viewRules();

/// Parts that many rules share.
std::vector<Shape> shapeOfInput(const Operands& operands);
std::vector<Shape> declaredShapes(const Operands& operands);
BackwardNeeds needsNothing(const Operands& operands, const std::vector<bool>& wanted);
BackwardNeeds needsOutput(const Operands& operands, const std::vector<bool>& wanted);
/// Every input that is no constant.
BackwardNeeds needsInputs(const Operands& operands, const std::vector<bool>& wanted);
BackwardNeeds needsOutputIfActivated(const Operands& operands, const std::vector<bool>& wanted);

/// For a product of inputs 0 and 1: the gradient of each reads the other.
BackwardNeeds needsOtherFactor(const Operands& operands, const std::vector<bool>& wanted);

std::optional<RowReach> sameRows(const Operands& operands);
template <ChannelRule Rule>
ChannelRule always(const Operands& /*operands*/) {
    return Rule;
}

/// A value for OperatorRule::shapeInputs.
constexpr std::uint32_t slotMask(std::initializer_list<int> slots) {
    std::uint32_t mask = 0;
    for (const int slot : slots) {
        mask |= 1U << slot;
    }
    return mask;
}

}  // namespace arenascope
