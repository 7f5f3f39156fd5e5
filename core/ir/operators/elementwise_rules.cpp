#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

std::vector<Shape> shapeOfBroadcast(const Operands& operands) {
    Shape shape;
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        shape = broadcastShapes(shape, operands.input(slot).shape);
    }
    return {shape};
}

/// The first form of SELECT also takes a condition for each row.
std::vector<Shape> shapeOfSelect(const Operands& operands) {
    const Shape& condition = operands.input(0).shape;
    const Shape values = broadcastShapes(operands.input(1).shape, operands.input(2).shape);
    return {condition == subShape(values, 0, 1) ? values : broadcastShapes(condition, values)};
}

void checkUnary(const Operands& operands) {
    requireCounts(operands, 1, 1);
    requireTypeKept(operands);
    requireScalesOnAllOrNone(operands, 0);
}

/// A function of real numbers, which means nothing on integers without a scale.
void checkRealFunction(const Operands& operands) {
    checkUnary(operands);
    requireScale(operands.input(), "the input");
}

void checkSameTypes(const Operands& operands) {
    requireCounts(operands, 1, anyCount);
    requireOneInputType(operands, 0, operands.inputs.size() - 1);
    requireTypeKept(operands);
}

void checkArithmetic(const Operands& operands) {
    requireCounts(operands, 2, 2);
    requireOneInputType(operands, 0, 1);
    // MUL alone may narrow int16 to 8 bits.
    if (operands.op->code != OpCode::MUL || operands.input().type != ElementType::Int16 ||
        !isNarrowInteger(operands.output().type)) {
        requireTypeKept(operands);
    }
    requireScalesOnAllOrNone(operands, 1);
    requireKnownActivation(operands);
}

void checkPrelu(const Operands& operands) {
    requireCounts(operands, 2, 2);
    requireTypeKept(operands);
    requireScalesOnAllOrNone(operands, 1);
}

void checkComparison(const Operands& operands) {
    requireCounts(operands, 2, 2);
    requireOneInputType(operands, 0, 1);
    requireType(operands.output(), "the output", {ElementType::Bool});
}

template <std::size_t Inputs>
void checkLogical(const Operands& operands) {
    requireCounts(operands, Inputs, Inputs);
    checkSameTypes(operands);
    requireType(operands.input(), "the input", {ElementType::Bool});
}

void checkSelect(const Operands& operands) {
    requireCounts(operands, 3, 3);
    requireType(operands.input(), "the condition", {ElementType::Bool});
    requireOneInputType(operands, 1, 2);
    requireTypeKept(operands, 1);
}

void checkConversion(const Operands& operands) {
    requireCounts(operands, 1, 1);
}

void checkQuantize(const Operands& operands) {
    using enum ElementType;
    checkConversion(operands);
    requireType(operands.output(), "the output",
                {Int8, UInt8, Int16, Int32, Int4, UInt4, UInt16, Int2, Float8E4M3, Float8E5M2, MxFp4, MxInt8,
                 GgmlQ4, GgmlQ4WithMinimum, GgmlQ8, GgmlQ8WithSum});
    requireScale(operands.input(), "the input");
    requireScale(operands.output(), "the output");
}

void checkDequantize(const Operands& operands) {
    checkConversion(operands);
    requireType(operands.output(), "the output", {ElementType::Float32, ElementType::Float16});
    requireScale(operands.input(), "the input");
}

/// The divisor's gradient is made from the quotient, which the next layer tends to keep anyway.
BackwardNeeds needsOfDivision(const Operands& operands, const std::vector<bool>& wanted) {
    BackwardNeeds needs = needsOutputIfActivated(operands, wanted);
    if (wanted.size() > 1 && wanted[1]) {
        needs.output = true;
        needs.whyOutput = "The divisor's gradient is worked out from the quotient.";
    }
    needs.whyInputs[1] = "The output's gradient is divided by the divisor.";
    if (!operands.input(1).isConstant()) {
        needs.inputs.push_back(1);
    }
    return needs;
}

OperatorRule elementwise(decltype(OperatorRule::checkTypes) check,
                         decltype(OperatorRule::backwardNeeds) needs = nullptr) {
    return {.outputShapes = shapeOfBroadcast,
            .checkTypes = check,
            .sharing = Sharing::Elementwise,
            .backwardNeeds = needs,
            .rowReach = sameRows,
            .channels = [](const Operands& operands) {
                return operands.inputs.size() == 1 ? ChannelRule::Separate : ChannelRule::Follows;
            }};
}

OperatorRule partial(OperatorRule rule) {
    rule.failsOnSomeValues = true;
    return rule;
}

}  // namespace

RuleRows elementwiseRules() {
    using enum OpCode;
    return {
        {{RELU, RELU6, RELU_N1_TO_1, RELU_0_TO_1}, elementwise(checkUnary, needsOutput)},
        {{LOGISTIC, TANH}, elementwise(checkRealFunction, needsOutput)},
        {{CEIL, FLOOR, ROUND, SIGN}, elementwise(checkUnary)},
        {{NEG}, elementwise(checkUnary, needsNothing)},
        {{ABS, SQUARE}, elementwise(checkUnary, needsInputs)},
        {{EXP}, elementwise(checkRealFunction, needsOutput)},
        {{COS, ELU, GELU, HARD_SWISH, LEAKY_RELU, SIN}, elementwise(checkRealFunction, needsInputs)},
        {{LOG}, partial(elementwise(checkRealFunction, needsInputs))},
        {{RSQRT, SQRT}, partial(elementwise(checkRealFunction, needsOutput))},
        {{ADD, SUB}, elementwise(checkArithmetic, needsOutputIfActivated)},
        {{MUL}, elementwise(checkArithmetic, needsOtherFactor)},
        {{DIV}, partial(elementwise(checkArithmetic, needsOfDivision))},
        {{FLOOR_DIV, FLOOR_MOD}, partial(elementwise(checkArithmetic))},
        {{POW}, partial(elementwise(checkArithmetic, needsInputs))},
        {{SQUARED_DIFFERENCE}, elementwise(checkArithmetic, needsInputs)},
        {{ATAN2, BITWISE_XOR, MAXIMUM, MINIMUM, RIGHT_SHIFT}, elementwise(checkArithmetic)},
        {{PRELU}, elementwise(checkPrelu)},
        {{EQUAL, GREATER, GREATER_EQUAL, LESS, LESS_EQUAL, NOT_EQUAL}, elementwise(checkComparison)},
        {{LOGICAL_NOT}, elementwise(checkLogical<1>)},
        {{LOGICAL_AND, LOGICAL_OR}, elementwise(checkLogical<2>)},
        {{QUANTIZE}, elementwise(checkQuantize)},
        {{DEQUANTIZE}, elementwise(checkDequantize)},
        {{CAST}, elementwise(checkConversion)},
        {{ADD_N}, {shapeOfBroadcast, checkSameTypes}},
        {{SELECT}, {shapeOfSelect, checkSelect}},
        {{SELECT_V2}, {shapeOfBroadcast, checkSelect}},
        {{COMPLEX_ABS, DENSIFY, FAKE_QUANT, IMAG, REAL}, {shapeOfInput, checkConversion}},
    };
}

}  // namespace arenascope
