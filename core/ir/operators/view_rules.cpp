#include "core/ir/operators/view_rules.h"

#include <algorithm>

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

std::vector<Shape> shapeOfReshape(const Operands& operands) {
    const Tensor& input = operands.input();
    const Shape requested = requestedShape(operands);
    Shape shape = requested;
    // In models from ONNX, a 0 keeps the input's dimension.
    for (std::size_t axis = 0; input.elements() > 0 && axis < std::min(shape.size(), input.shape.size());
         ++axis) {
        shape[axis] = shape[axis] == 0 ? input.shape[axis] : shape[axis];
    }
    if (const auto free = std::ranges::find(shape, -1); free != shape.end()) {
        *free = 1;
        // With a zero among the dimensions, the others still tell what -1 stands for.
        const auto withoutZeros = [](Shape dimensions) {
            std::erase(dimensions, 0);
            return elementCount(dimensions);
        };
        const std::int64_t known = elementCount(shape);
        *free = toDimension(known == 0 ? withoutZeros(input.shape) / withoutZeros(shape)
                                       : input.elements() / known);
    }
    if (elementCount(shape) != input.elements()) {
        fail("the {} of {} do not fill the shape {}", counted(input.elements(), "element"),
             shapeText(input.shape), shapeText(requested));
    }
    return {shape};
}

void checkReshape(const Operands& operands) {
    requireCounts(operands, 1, 2);
    requireTypeKept(operands);
}

std::vector<Shape> shapeOfSqueeze(const Operands& operands) {
    const Shape& input = operands.input().shape;
    const Shape& axes = operands.options().dims;
    std::vector<bool> listed(input.size(), axes.empty());
    for (const std::int32_t axis : axes) {
        const std::size_t position = normalAxis(axis, input.size());
        require(input[position] == 1, "dimension {} has size {}, and cannot be squeezed", axis,
                input[position]);
        listed[position] = true;
    }
    Shape shape;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        if (!listed[axis] || input[axis] != 1) {
            shape.push_back(input[axis]);
        }
    }
    return {shape};
}

std::vector<Shape> shapeOfExpandDims(const Operands& operands) {
    Shape shape = operands.input().shape;
    shape.insert(shape.begin() + axisValue(operands.input(1), shape.size() + 1), 1);
    return {shape};
}

}  // namespace

Shape requestedShape(const Operands& operands) {
    const Shape& fromOptions = operands.options().dims;
    if (operands.hasInput(1) && (operands.input(1).rank() == 1 || fromOptions.empty())) {
        return shapeValues(operands.input(1));
    }
    if (fromOptions == Shape{0}) {  // How the oldest converters wrote a scalar.
        return {};
    }
    return fromOptions.empty() ? operands.output().shape : fromOptions;
}

RuleRows viewRules() {
    using enum OpCode;
    return {
        {{RESHAPE},
         {shapeOfReshape, checkReshape, slotMask({1}), Sharing::View, needsNothing, nullptr, nullptr,
          always<ChannelRule::Follows>}},
        {{SQUEEZE},
         {shapeOfSqueeze, checkValuesAndParameters<0>, 0, Sharing::View, needsNothing, nullptr, nullptr,
          always<ChannelRule::Follows>}},
        {{EXPAND_DIMS},
         {shapeOfExpandDims, checkValuesAndParameters<1>, slotMask({1}), Sharing::View, needsNothing, nullptr,
          nullptr, always<ChannelRule::Follows>}},
    };
}

}  // namespace arenascope
