#include <algorithm>
#include <cmath>

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

std::vector<Shape> shapeOfShape(const Operands& operands) {
    return {operands.op->code == OpCode::RANK ? Shape{} : Shape{operands.input().rank()}};
}

void checkIndexResult(const Operands& operands) {
    requireCounts(operands, 1, 1);
    requireIndexType(operands.output(), "the output");
}

std::vector<Shape> shapeOfFill(const Operands& operands) {
    requireElements(operands.input(1), "the value", 1);
    return {shapeValues(operands.input(0))};
}

void checkFill(const Operands& operands) {
    requireCounts(operands, 2, 2);
    requireIndexType(operands.input(0), "the shape");
    requireTypeKept(operands, 1);
}

std::vector<Shape> shapeOfRange(const Operands& operands) {
    const auto number = [&](std::size_t slot) -> double {
        const Tensor& tensor = operands.input(slot);
        requireElements(tensor, fmt::format("input {}", slot), 1);
        if (tensor.type == ElementType::Float32 && tensor.data.size() >= sizeof(float)) {
            return viewAs<float>(tensor.data).front();
        }
        return static_cast<double>(integerValues(tensor).front());
    };
    const double steps = (number(1) - number(0)) / number(2);
    // TFLite divides floats in single precision, which decides whether the last value is in.
    const double count = std::ceil(isFloating(operands.input().type) ? static_cast<float>(steps) : steps);
    require(steps >= 0 && count <= INT32_MAX, "steps of {} do not lead from {} to {}", number(2), number(0),
            number(1));
    return {{static_cast<std::int32_t>(count)}};
}

void checkRange(const Operands& operands) {
    requireCounts(operands, 3, 3);
    requireOneInputType(operands, 0, 2);
    requireTypeKept(operands);
}

std::vector<Shape> shapeOfBroadcastArguments(const Operands& operands) {
    return {{toDimension(std::max(operands.input(0).elements(), operands.input(1).elements()))}};
}

/// One row for each element that is not zero.
std::vector<Shape> shapeOfWhere(const Operands& operands) {
    const Tensor& condition = operands.input();
    const auto isSet = [](auto value) { return value != 0; };
    const ConstData data = condition.data.first(std::min(condition.data.size(), condition.size().count()));
    std::int64_t count = 0;
    if (condition.type == ElementType::Float32) {
        count = std::ranges::count_if(viewAs<float>(data), isSet);
    } else if (bitsOf(condition.type) == 8) {
        count = std::ranges::count_if(viewAs<std::uint8_t>(data), isSet);
    } else {
        count = std::ranges::count_if(integerValues(condition), isSet);
    }
    return {{toDimension(count), condition.rank()}};
}

}  // namespace

RuleRows generatorRules() {
    using enum OpCode;
    return {
        {{RANK, SHAPE},
         {.outputShapes = shapeOfShape,
          .checkTypes = checkIndexResult,
          .channels = always<ChannelRule::Ignores>}},
        {{FILL}, {shapeOfFill, checkFill, slotMask({0})}},
        {{ZEROS_LIKE}, {shapeOfInput, checkValuesAndParameters<0>}},
        {{RANGE}, {shapeOfRange, checkRange, slotMask({0, 1, 2})}},
        {{BROADCAST_ARGS}, {shapeOfBroadcastArguments, checkValuesAndParameters<1>}},
        {{WHERE}, {shapeOfWhere, checkIndexResult, slotMask({0})}},
    };
}

}  // namespace arenascope
