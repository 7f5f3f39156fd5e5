#include <bit>

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"

namespace arenascope {
namespace {

std::int32_t wholeBlocks(std::int64_t size, std::int64_t block) {
    require(size % block == 0, "a dimension of size {} does not divide into blocks of {}", size, block);
    return toDimension(size / block);
}

std::vector<Shape> shapeOfDepthExchange(const Operands& operands) {
    requireRank(operands.input(), "the input", 4);
    const Shape& input = operands.input().shape;
    const std::int64_t block = operands.options().blockSize;
    require(block >= 1, "the block size is {}; it must be at least 1", block);
    if (operands.op->code == OpCode::SPACE_TO_DEPTH) {
        return {{input[0], wholeBlocks(input[1], block), wholeBlocks(input[2], block),
                 toDimension(cappedProduct(input[3], block * block))}};
    }
    return {{input[0], toDimension(input[1] * block), toDimension(input[2] * block),
             wholeBlocks(input[3], block * block)}};
}

std::vector<Shape> shapeOfBatchExchange(const Operands& operands) {
    Shape shape = operands.input().shape;
    const std::int64_t spatial = operands.input(1).elements();
    require(spatial < std::ssize(shape), "it has {} block sizes for an input of rank {}", spatial,
            shape.size());
    const Integers blocks = parameterValues(operands.input(1), "the block shape", spatial);
    const Integers margins = parameterValues(operands.input(2), "input 2", 2 * spatial);
    for (std::size_t axis = 0; axis < blocks.size(); ++axis) {
        const std::int64_t block = blocks[axis];
        require(block >= 1, "a block size is {}; it must be at least 1", block);
        require(margins[2 * axis] >= 0 && margins[2 * axis + 1] >= 0, "input 2 holds a negative width");
        const std::int64_t margin = margins[2 * axis] + margins[2 * axis + 1];
        if (operands.op->code == OpCode::SPACE_TO_BATCH_ND) {
            shape[0] = toDimension(shape[0] * block);
            shape[axis + 1] = wholeBlocks(shape[axis + 1] + margin, block);
        } else {
            shape[0] = wholeBlocks(shape[0], block);
            shape[axis + 1] = toDimension(shape[axis + 1] * block - margin);
        }
    }
    return {shape};
}

std::vector<Shape> shapeOfResize(const Operands& operands) {
    requireRank(operands.input(), "the input", 4);
    const Shape& input = operands.input().shape;
    const Integers size = parameterValues(operands.input(1), "the new size", 2);
    require(std::min({size[0], size[1], std::int64_t{input[1]}, std::int64_t{input[2]}}) >= 1,
            "cannot resize {} x {} to {} x {}", input[1], input[2], size[0], size[1]);
    return {{input[0], toDimension(size[0]), toDimension(size[1]), input[3]}};
}

/// Only with a power of two are the positions that a resize samples free of rounding.
std::optional<RowReach> reachOfResize(const Operands& operands) {
    const std::int32_t factor = operands.output().shape[1] / operands.input().shape[1];
    if (factor * operands.input().shape[1] != operands.output().shape[1] || operands.options().alignCorners ||
        !std::has_single_bit(static_cast<std::uint32_t>(factor))) {
        return std::nullopt;
    }
    RowReach reach{.kind = RowReach::Enlarging, .factor = factor};
    if (operands.op->code == OpCode::RESIZE_BILINEAR) {
        reach.top = operands.options().halfPixelCenters ? factor / 2 : 0;
        reach.span = operands.options().halfPixelCenters ? 2 * reach.top + 1 : factor;
    }
    return reach;
}

}  // namespace

RuleRows spatialRules() {
    using enum OpCode;
    return {
        {{DEPTH_TO_SPACE, SPACE_TO_DEPTH},
         {shapeOfDepthExchange, checkValuesAndParameters<0>, 0, Sharing::Never, needsNothing}},
        {{BATCH_TO_SPACE_ND, SPACE_TO_BATCH_ND},
         {.outputShapes = shapeOfBatchExchange,
          .checkTypes = checkValuesAndParameters<2>,
          .shapeInputs = slotMask({1, 2}),
          .channels = always<ChannelRule::Follows>}},
        {{RESIZE_BILINEAR, RESIZE_NEAREST_NEIGHBOR},
         {.outputShapes = shapeOfResize,
          .checkTypes = checkValuesAndParameters<1>,
          .shapeInputs = slotMask({1}),
          .backwardNeeds = needsNothing,
          .rowReach = reachOfResize,
          .channels = always<ChannelRule::Follows>}},
    };
}

}  // namespace arenascope
