#include "core/kernels/element_access.h"
#include "core/kernels/integer_math.h"
#include "core/kernels/movement/element_copy.h"

// The operators whose inputs' values say which elements to take.

namespace arenascope {
namespace {

/// Takes rows of one input, by positions that another holds, and unpacks them if the output has another type.
class RowLookup {
public:
    RowLookup(const Operands& operands, std::size_t tableSlot, std::int64_t rowLength)
        : tableSlot_(tableSlot),
          rowLength_(rowLength),
          width_(elementWidth(operands.output())),
          positions_(operands.input(1 - tableSlot)) {
        if (operands.input(tableSlot).type != operands.output().type) {
            unpacking_.emplace(operands.input(tableSlot), operands.output());
        }
    }

    [[nodiscard]] std::int64_t position(const ForwardCall& call, std::int64_t index,
                                        std::int64_t size) const {
        return positions_.position(call.inputs[1 - tableSlot_], index, size);
    }

    void copy(const ForwardCall& call, std::int64_t tableRow, std::int64_t outputRow) const {
        const ConstData table = call.inputs[tableSlot_];
        if (!unpacking_) {
            return moveElements(table, tableRow, call.outputs[0], outputRow, 1, rowLength_ * width_);
        }
        for (std::int64_t column = 0; column < rowLength_; ++column) {
            unpacking_->second.setReal(call.outputs[0], outputRow * rowLength_ + column,
                                       unpacking_->first.real(table, tableRow * rowLength_ + column));
        }
    }

private:
    std::size_t tableSlot_;
    std::int64_t rowLength_;
    std::int64_t width_;
    ElementAccess positions_;
    std::optional<std::pair<ElementAccess, ElementAccess>> unpacking_;  ///< Of the table and the output.
};

/// EMBEDDING_LOOKUP is a GATHER along axis 0, with its inputs the other way round.
ForwardKernel prepareGather(const Operands& operands) {
    const std::size_t tableSlot = operands.op->code == OpCode::GATHER ? 0 : 1;
    const Shape& table = operands.input(tableSlot).shape;
    const Tensor& positions = operands.input(1 - tableSlot);
    const AxisSplit split(table, normalAxis(operands.options().axis, table.size()));
    const std::size_t batchAxes =
        normalAxis(operands.options().batchDims + (operands.options().batchDims < 0 ? positions.rank() : 0),
                   positions.shape.size() + 1);
    return {[split, lookup = RowLookup(operands, tableSlot, split.inner),
             batches = elementCount(subShape(table, 0, batchAxes)),
             taken = elementCount(subShape(positions.shape, batchAxes))](const ForwardCall& call) {
        for (std::int64_t outer = 0; outer < split.outer; ++outer) {
            const std::int64_t batch = outer / (split.outer / batches);
            for (std::int64_t index = 0; index < taken; ++index) {
                lookup.copy(call,
                            outer * split.length + lookup.position(call, batch * taken + index, split.length),
                            outer * taken + index);
            }
        }
    }};
}

ForwardKernel prepareGatherNd(const Operands& operands) {
    const Shape& table = operands.input(0).shape;
    const Shape& positions = operands.input(1).shape;
    return {[lookup = RowLookup(operands, 0, elementCount(subShape(table, positions.back()))),
             addressed = subShape(table, 0, positions.back()),
             taken = elementCount(subShape(positions, 0, positions.size() - 1))](const ForwardCall& call) {
        std::int64_t next = 0;
        for (std::int64_t index = 0; index < taken; ++index) {
            std::int64_t row = 0;
            for (const std::int32_t size : addressed) {
                row = row * size + lookup.position(call, next++, size);
            }
            lookup.copy(call, row, index);
        }
    }};
}

/// Updates for one place add up.
ForwardKernel prepareScatter(const Operands& operands) {
    const Shape& positions = operands.input(0).shape;
    const Tensor& output = operands.output();
    elementWidth(output);
    return {[indexes = ElementAccess(operands.input(0)), values = ElementAccess(Tensor{.type = output.type}),
             isReal = isFloating(output.type), addressed = subShape(output.shape, 0, positions.back()),
             length = elementCount(subShape(output.shape, positions.back())),
             count = elementCount(subShape(positions, 0, positions.size() - 1))](const ForwardCall& call) {
        const MutableData sums = call.outputs[0];
        std::ranges::fill(sums, std::byte{});
        for (std::int64_t update = 0, next = 0; update < count; ++update) {
            std::int64_t row = 0;
            for (const std::int32_t size : addressed) {
                row = row * size + indexes.position(call.inputs[0], next++, size);
            }
            for (std::int64_t from = update * length, to = row * length; to < (row + 1) * length;
                 ++from, ++to) {
                isReal
                    ? values.setReal(sums, to, values.number(sums, to) + values.number(call.inputs[1], from))
                    : values.setInteger(
                          sums, to,
                          wrappedSum(values.integer(sums, to), values.integer(call.inputs[1], from)));
            }
        }
    }};
}

/// A position outside the depth leaves its whole line off.
ForwardKernel prepareOneHot(const Operands& operands) {
    const Shape& shape = operands.output().shape;
    return {[split = AxisSplit(shape, normalAxis(operands.options().axis, shape.size())),
             positions = ElementAccess(operands.input()),
             width = elementWidth(operands.output())](const ForwardCall& call) {
        fillElements(call.outputs[0], call.inputs[3]);
        for (std::int64_t line = 0; line < split.outer * split.inner; ++line) {
            const std::int64_t hot = positions.integer(call.inputs[0], line);
            if (hot >= 0 && hot < split.length) {
                moveElements(call.inputs[2], 0, call.outputs[0],
                             (line / split.inner * split.length + hot) * split.inner + line % split.inner, 1,
                             width);
            }
        }
    }};
}

ForwardKernel prepareSelect(const Operands& operands) {
    const Shape& whole = operands.output().shape;
    Shape condition = operands.input().shape;
    if (operands.op->code == OpCode::SELECT && condition == subShape(whole, 0, 1)) {
        condition.resize(whole.size(), 1);
    }
    return {[nest = LoopNest::broadcast(whole, {condition, operands.input(1).shape, operands.input(2).shape}),
             width = elementWidth(operands.output())](const ForwardCall& call) {
        std::int64_t written = 0;
        nest.forEachElement([&](const Positions& at) {
            const std::size_t slot = call.inputs[0][at[0]] != std::byte{} ? 1 : 2;
            moveElements(call.inputs[slot], at[slot], call.outputs[0], written++, 1, width);
        });
    }};
}

}  // namespace

KernelRows lookupKernels() {
    using enum OpCode;
    return {
        {GATHER, {prepareGather, nullptr, "all of 8 bits or more; narrower and block tables for float32"}},
        {SCATTER_ND, {prepareScatter, nullptr, "float32, integers, bool"}},
        {GATHER_ND, {prepareGatherNd, nullptr, anyWholeBytes}},
        {EMBEDDING_LOOKUP,
         {prepareGather, nullptr, "all of 8 bits or more; narrower and block tables for float32"}},
        {ONE_HOT, {prepareOneHot, nullptr, anyWholeBytes}},
        {SELECT, {prepareSelect, nullptr, anyWholeBytes}},
        {SELECT_V2, {prepareSelect, nullptr, anyWholeBytes}},
    };
}

}  // namespace arenascope
