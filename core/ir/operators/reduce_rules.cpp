#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

std::vector<Shape> shapeOfReduction(const Operands& operands) {
    const Shape& input = operands.input().shape;
    const std::vector<bool> reduced = listedAxes(operands.input(1), input.size());
    Shape shape;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        if (!reduced[axis] || operands.options().keepDims) {
            shape.push_back(reduced[axis] ? 1 : input[axis]);
        }
    }
    return {shape};
}

void checkReduction(const Operands& operands) {
    checkValuesAndParameters<1>(operands);
    requireScalesOnAllOrNone(operands, 0);
}

void checkLogicalReduction(const Operands& operands) {
    checkValuesAndParameters<1>(operands);
    requireType(operands.input(), "the input", {ElementType::Bool});
}

std::vector<Shape> shapeOfExtremePosition(const Operands& operands) {
    Shape shape = operands.input().shape;
    shape.erase(shape.begin() + axisValue(operands.input(1), shape.size()));
    return {shape};
}

void checkExtremePosition(const Operands& operands) {
    requireCounts(operands, 2, 2);
    requireIndexType(operands.input(1), "the axis");
    requireIndexType(operands.output(), "the output");
}

std::vector<Shape> shapeOfRunningSum(const Operands& operands) {
    axisValue(operands.input(1), operands.input().shape.size());
    return shapeOfInput(operands);
}

std::vector<Shape> shapesOfTopValues(const Operands& operands) {
    Shape shape = operands.input().shape;
    const std::int64_t count = parameterValues(operands.input(1), "k", 1).front();
    if (shape.empty() || count > shape.back()) {
        fail("cannot take the top {} of {}", count, operands.input().description());
    }
    shape.back() = toDimension(count);
    return {shape, shape};
}

void checkTopValues(const Operands& operands) {
    requireCounts(operands, 2, 2, 2);
    requireType(operands.output(0), "output 0", {operands.input().type});
    requireType(operands.output(1), "output 1", {ElementType::Int32, ElementType::Int16});
}

/// A gain or an offset has one value for each channel, or one for all.
std::vector<Shape> shapeOfNormalization(const Operands& operands) {
    const Tensor& input = operands.input();
    require(input.rank() > 0, "the input is a scalar, and has no channels");
    // A three-dimensional INSTANCE_NORM has its channels in the middle.
    const bool channelsFirst = operands.op->code == OpCode::INSTANCE_NORM && input.rank() == 3;
    for (std::size_t slot = 1; slot < operands.inputs.size(); ++slot) {
        if (operands.hasInput(slot) && operands.input(slot).elements() != 1) {
            requireElements(operands.input(slot), fmt::format("input {}", slot),
                            channelsFirst ? input.shape[1] : input.shape.back());
        }
    }
    return {input.shape};
}

template <std::size_t Least, std::size_t Most>
void checkNormalization(const Operands& operands) {
    requireCounts(operands, Least, Most);
    requireTypeKept(operands);
    requireScalesOnAllOrNone(operands, 0);
    requireKnownActivation(operands);
}

}  // namespace

RuleRows reduceRules() {
    using enum OpCode;
    constexpr std::uint32_t axes = slotMask({1});
    return {
        {{MEAN, SUM},
         {shapeOfReduction, checkReduction, axes, Sharing::Never, needsNothing, nullptr, nullptr,
          always<ChannelRule::Follows>}},
        {{REDUCE_MAX, REDUCE_MIN, REDUCE_PROD},
         {.outputShapes = shapeOfReduction,
          .checkTypes = checkReduction,
          .shapeInputs = axes,
          .channels = always<ChannelRule::Follows>}},
        {{REDUCE_ALL, REDUCE_ANY}, {shapeOfReduction, checkLogicalReduction, axes}},
        {{ARG_MAX, ARG_MIN}, {shapeOfExtremePosition, checkExtremePosition, axes}},
        {{CUMSUM}, {shapeOfRunningSum, checkReduction, axes}},
        {{TOPK_V2}, {shapesOfTopValues, checkTopValues, slotMask({1})}},
        {{LOCAL_RESPONSE_NORMALIZATION}, {shapeOfNormalization, checkNormalization<1, 1>}},
        {{L2_NORMALIZATION},
         {shapeOfNormalization, checkNormalization<1, 1>, 0, Sharing::Never, needsInputs}},
        {{INSTANCE_NORM}, {shapeOfNormalization, checkNormalization<3, 3>, 0, Sharing::Never, needsInputs}},
        {{RMS_NORM}, {shapeOfNormalization, checkNormalization<2, 3>, 0, Sharing::Never, needsInputs}},
    };
}

}  // namespace arenascope
