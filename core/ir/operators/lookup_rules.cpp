#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

void requirePositions(const Tensor& tensor) {
    requireType(tensor, "the indexes' type", {ElementType::Int32, ElementType::Int64, ElementType::Int16});
}

std::vector<Shape> shapeOfGather(const Operands& operands) {
    const Shape& table = operands.input(0).shape;
    const Shape& positions = operands.input(1).shape;
    const std::size_t axis = normalAxis(operands.options().axis, table.size());
    const std::int64_t listed = operands.options().batchDims;
    const auto batchAxes = static_cast<std::size_t>(listed < 0 ? listed + std::ssize(positions) : listed);
    if (batchAxes > std::min(axis, positions.size()) ||
        subShape(table, 0, batchAxes) != subShape(positions, 0, batchAxes)) {
        fail("{} and {} do not share {} batch dimensions before axis {}", shapeText(table),
             shapeText(positions), listed, axis);
    }
    return {
        joinShapes({subShape(table, 0, axis), subShape(positions, batchAxes), subShape(table, axis + 1)})};
}

void checkGather(const Operands& operands) {
    requireCounts(operands, 2, 2);
    requirePositions(operands.input(1));
    const Tensor& table = operands.input();
    const Tensor& output = operands.output();
    // A packed table is unpacked on the way.
    if (bitsOf(table.type) != 4 && table.type != ElementType::Int2 && !table.encoded &&
        blockBytesOf(table.type) == 0) {
        requireTypeKept(operands);
    }
    const std::vector<float>& from = table.quantization.scales;
    const std::vector<float>& to = output.quantization.scales;
    if (isNarrowInteger(table.type) && from.size() == 1 && to.size() == 1) {
        require(from == to, "it only copies, but the input's scale is {} and the output's {}", from[0],
                to[0]);
    }
}

std::vector<Shape> shapeOfGatherNd(const Operands& operands) {
    const Shape& table = operands.input(0).shape;
    const Shape& positions = operands.input(1).shape;
    if (positions.empty() || positions.back() > std::ssize(table)) {
        fail("indexes of the shape {} cannot address {}", shapeText(positions), shapeText(table));
    }
    return {joinShapes({subShape(positions, 0, positions.size() - 1), subShape(table, positions.back())})};
}

std::vector<Shape> shapeOfScatter(const Operands& operands) {
    const Shape shape = shapeValues(operands.input(2));
    const Shape& positions = operands.input(0).shape;
    if (positions.empty() || positions.back() > std::ssize(shape)) {
        fail("indexes of the shape {} cannot address {}", shapeText(positions), shapeText(shape));
    }
    requireShape(
        operands.input(1), "the updates",
        joinShapes({subShape(positions, 0, positions.size() - 1), subShape(shape, positions.back())}));
    return {shape};
}

void checkScatter(const Operands& operands) {
    requireCounts(operands, 3, 3);
    requirePositions(operands.input(0));
    requireIndexType(operands.input(2), "the shape");
    requireTypeKept(operands, 1);
}

std::vector<Shape> shapeOfEmbedding(const Operands& operands) {
    requireRank(operands.input(0), "the list of indexes", 1);
    require(operands.input(1).rank() >= 2, "the table must have at least 2 dimensions");
    return {joinShapes({operands.input(0).shape, subShape(operands.input(1).shape, 1)})};
}

void checkEmbedding(const Operands& operands) {
    requireCounts(operands, 2, 2);
    requirePositions(operands.input(0));
    if (operands.input(1).type != operands.output().type) {
        requireScale(operands.input(1), "the table");
    }
}

std::vector<Shape> shapeOfOneHot(const Operands& operands) {
    Shape shape = operands.input().shape;
    const std::int32_t depth = toDimension(parameterValues(operands.input(1), "the depth", 1).front());
    shape.insert(shape.begin() + normalAxis(operands.options().axis, shape.size() + 1), depth);
    requireElements(operands.input(2), "the on value", 1);
    requireElements(operands.input(3), "the off value", 1);
    return {shape};
}

void checkOneHot(const Operands& operands) {
    requireCounts(operands, 4, 4);
    requirePositions(operands.input(0));
    requireIndexType(operands.input(1), "the depth");
    requireOneInputType(operands, 2, 3);
    requireTypeKept(operands, 2);
}

std::vector<Shape> shapeOfSliceUpdate(const Operands& operands) {
    const Shape& whole = operands.input(0).shape;
    const Shape& update = operands.input(1).shape;
    if (!std::ranges::equal(update, whole, std::less_equal{})) {
        fail("the update {} does not fit into {}", shapeText(update), shapeText(whole));
    }
    requireElements(operands.input(2), "the start", std::ssize(whole));
    return {whole};
}

void checkSliceUpdate(const Operands& operands) {
    requireCounts(operands, 3, 3);
    requireOneInputType(operands, 0, 1);
    requirePositions(operands.input(2));
    requireTypeKept(operands);
}

}  // namespace

RuleRows lookupRules() {
    using enum OpCode;
    return {
        {{GATHER}, {shapeOfGather, checkGather}},
        {{GATHER_ND}, {shapeOfGatherNd, checkGather}},
        {{SCATTER_ND}, {shapeOfScatter, checkScatter, slotMask({2})}},
        {{EMBEDDING_LOOKUP}, {shapeOfEmbedding, checkEmbedding}},
        {{ONE_HOT}, {shapeOfOneHot, checkOneHot, slotMask({1})}},
        {{DYNAMIC_UPDATE_SLICE}, {shapeOfSliceUpdate, checkSliceUpdate}},
    };
}

}  // namespace arenascope
