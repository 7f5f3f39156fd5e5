#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/selection.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

std::vector<Shape> shapesOfSelections(const Operands& operands) {
    std::vector<Shape> shapes;
    for (TensorPart& part : selections(operands)) {
        shapes.push_back(std::move(part.shape));
    }
    return shapes;
}

template <std::size_t Inputs>
void checkSplit(const Operands& operands) {
    requireCounts(operands, Inputs, Inputs, anyCount);
    const std::size_t values = selectedSlot(operands.op->code);
    for (std::size_t slot = 0; slot < Inputs; ++slot) {
        if (slot != values) {
            requireIndexType(operands.input(slot), fmt::format("input {}", slot));
        }
    }
    requireTypeKept(operands, values);
}

std::vector<Shape> shapeOfAssembly(const Operands& operands) {
    return {assemblyOf(operands).shape};
}

void checkJoin(const Operands& operands) {
    requireCounts(operands, 1, anyCount);
    requireOneInputType(operands, 0, operands.inputs.size() - 1);
    requireTypeKept(operands);
    requireKnownActivation(operands);
}

std::vector<Shape> shapeOfPad(const Operands& operands) {
    if (operands.hasInput(2)) {
        requireElements(operands.input(2), "the padding value", 1);
    }
    return shapeOfAssembly(operands);
}

void checkPad(const Operands& operands) {
    requireCounts(operands, 2, 3);
    requireIndexType(operands.input(1), "the paddings");
    if (operands.hasInput(2)) {
        requireType(operands.input(2), "the padding value", {operands.input().type});
    }
    requireTypeKept(operands);
}

std::vector<Shape> shapeOfMirrorPad(const Operands& operands) {
    const Assembly assembly = assemblyOf(operands);
    const int mode = operands.options().mirrorMode;
    require(mode == 0 || mode == 1, "the mode is neither REFLECT nor SYMMETRIC");
    for (std::size_t axis = 0; axis < assembly.shape.size(); ++axis) {
        const AxisRange& inside = assembly.parts.front()[axis];
        const std::int64_t widest =
            std::max(inside.start, assembly.shape[axis] - inside.start - inside.count);
        require(widest == 0 || widest < inside.count + mode,
                "dimension {}, of size {}, cannot mirror a padding of {}", axis, inside.count, widest);
    }
    return {assembly.shape};
}

std::vector<Shape> shapeOfTranspose(const Operands& operands) {
    const Shape& input = operands.input().shape;
    std::vector<bool> taken(input.size());
    Shape shape;
    for (const std::int64_t listed :
         parameterValues(operands.input(1), "the permutation", std::ssize(input))) {
        const std::size_t axis = normalAxis(listed, input.size());
        require(!taken[axis], "the permutation lists axis {} twice", axis);
        taken[axis] = true;
        shape.push_back(input[axis]);
    }
    return {shape};
}

std::vector<Shape> shapeOfTile(const Operands& operands) {
    Shape shape = operands.input().shape;
    const Integers multiples = parameterValues(operands.input(1), "the multiples", std::ssize(shape));
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        shape[axis] = toDimension(shape[axis] * multiples[axis]);
    }
    return {shape};
}

std::vector<Shape> shapeOfBroadcastTo(const Operands& operands) {
    const Shape shape = shapeValues(operands.input(1));
    if (broadcastShapes(operands.input().shape, shape) != shape) {
        fail("{} does not broadcast to {}", shapeText(operands.input().shape), shapeText(shape));
    }
    return {shape};
}

std::optional<RowReach> reachOfConcatenation(const Operands& operands) {
    return normalAxis(operands.options().axis, 4) >= 2 ? sameRows(operands) : std::nullopt;
}

bool padsChannels(const Operands& operands) {
    return operands.input().shape.empty() || operands.input().shape.back() != operands.output().shape.back();
}

std::optional<RowReach> reachOfPad(const Operands& operands) {
    const Tensor& from = operands.input();
    const Tensor& to = operands.output();
    if (!operands.input(1).isConstant() || from.shape[0] != to.shape[0] ||
        from.quantization != to.quantization) {
        return std::nullopt;
    }
    if (!padsChannels(operands) && operands.inputs.size() == 2 && operands.op->code == OpCode::PAD) {
        return RowReach{.kind = RowReach::Padding,
                        .top = static_cast<std::int32_t>(assemblyOf(operands).parts.front()[1].start)};
    }
    return from.shape[1] == to.shape[1] ? sameRows(operands) : std::nullopt;
}

ChannelRule channelsOfPad(const Operands& operands) {
    return padsChannels(operands) ? ChannelRule::Follows : ChannelRule::Separate;
}

}  // namespace

RuleRows layoutRules() {
    using enum OpCode;
    constexpr auto follows = always<ChannelRule::Follows>;
    constexpr std::uint32_t second = slotMask({1});
    constexpr Sharing never = Sharing::Never;
    constexpr Sharing ordered = Sharing::OrderedCopy;
    return {
        {{SLICE}, {shapesOfSelections, checkValuesAndParameters<2>, slotMask({1, 2}), ordered, needsNothing}},
        {{STRIDED_SLICE},
         {shapesOfSelections, checkValuesAndParameters<3>, slotMask({1, 2, 3}), ordered, needsNothing}},
        {{REVERSE_V2}, {shapesOfSelections, checkValuesAndParameters<1>, second, never, needsNothing}},
        {{SPLIT}, {shapesOfSelections, checkSplit<2>, slotMask({0})}},
        {{SPLIT_V}, {shapesOfSelections, checkSplit<3>, slotMask({1, 2})}},
        {{UNPACK}, {shapesOfSelections, checkSplit<1>}},
        {{CONCATENATION},
         {shapeOfAssembly, checkJoin, 0, never, needsNothing, nullptr, reachOfConcatenation, follows}},
        {{PACK}, {shapeOfAssembly, checkJoin, 0, never, needsNothing}},
        {{PAD, PADV2},
         {shapeOfPad, checkPad, second, ordered, needsNothing, nullptr, reachOfPad, channelsOfPad}},
        {{MIRROR_PAD},
         {.outputShapes = shapeOfMirrorPad,
          .checkTypes = checkValuesAndParameters<1>,
          .shapeInputs = second,
          .channels = follows}},
        {{TRANSPOSE},
         {shapeOfTranspose, checkValuesAndParameters<1>, second, never, needsNothing, nullptr, nullptr,
          follows}},
        {{TILE},
         {shapeOfTile, checkValuesAndParameters<1>, second, never, needsNothing, nullptr, nullptr, follows}},
        {{BROADCAST_TO}, {shapeOfBroadcastTo, checkValuesAndParameters<1>, second, never, needsNothing}},
    };
}

}  // namespace arenascope
