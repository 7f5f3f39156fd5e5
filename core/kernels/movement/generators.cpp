#include "core/kernels/element_access.h"
#include "core/kernels/integer_math.h"
#include "core/kernels/movement/element_copy.h"

// The operators that make a tensor from a shape or a few numbers.

namespace arenascope {
namespace {

ForwardKernel prepareShapeQuery(const Operands& operands) {
    const Tensor& input = operands.input();
    return {[values = operands.op->code == OpCode::RANK ? Shape{input.rank()} : input.shape,
             output = ElementAccess(operands.output())](const ForwardCall& call) {
        for (std::int64_t index = 0; index < std::ssize(values); ++index) {
            output.setInteger(call.outputs[0], index, values[index]);
        }
    }};
}

ForwardKernel prepareFill(const Operands& operands) {
    elementWidth(operands.output());
    return {[](const ForwardCall& call) { fillElements(call.outputs[0], call.inputs[1]); }};
}

ForwardKernel prepareZeros(const Operands& operands) {
    return {[zero = zeroElement(operands.output())](const ForwardCall& call) {
        fillElements(call.outputs[0], zero);
    }};
}

/// Floats are added up step by step, with the rounding that this brings in TFLite.
ForwardKernel prepareRange(const Operands& operands) {
    if (operands.output().type == ElementType::Float32) {
        return {[](const ForwardCall& call) {
            float next = viewAs<float>(call.inputs[0])[0];
            for (float& value : viewAs<float>(call.outputs[0])) {
                value = next;
                next += viewAs<float>(call.inputs[2])[0];
            }
        }};
    }
    return {[start = integerValues(operands.input(0)).front(),
             step = integerValues(operands.input(2)).front(), count = operands.output().elements(),
             output = ElementAccess(operands.output())](const ForwardCall& call) {
        for (std::int64_t index = 0; index < count; ++index) {
            output.setInteger(call.outputs[0], index, wrappedSum(start, wrappedProduct(index, step)));
        }
    }};
}

ForwardKernel prepareBroadcastArguments(const Operands& operands) {
    return {[access = std::array{ElementAccess(operands.input(0)), ElementAccess(operands.input(1))},
             ranks = std::array{operands.input(0).elements(), operands.input(1).elements()}](
                const ForwardCall& call) {
        const std::int64_t rank = std::max(ranks[0], ranks[1]);
        for (std::int64_t axis = 0; axis < rank; ++axis) {
            const auto sizeIn = [&](std::size_t slot) {
                const std::int64_t index = axis - (rank - ranks[slot]);
                return index < 0 ? 1 : access[slot].integer(call.inputs[slot], index);
            };
            if (sizeIn(0) != sizeIn(1) && sizeIn(0) != 1 && sizeIn(1) != 1) {
                throw RunError(fmt::format("the sizes {} and {} do not broadcast", sizeIn(0), sizeIn(1)));
            }
            access[0].setInteger(call.outputs[0], axis, sizeIn(sizeIn(0) == 1 ? 1 : 0));
        }
    }};
}

/// The coordinates of the elements that are not zero.
ForwardKernel prepareWhere(const Operands& operands) {
    const Tensor& condition = operands.input();
    return {[shape = condition.shape, strides = stridesOf(condition.shape), count = condition.elements(),
             room = operands.output().elements(), input = ElementAccess(condition),
             output = ElementAccess(operands.output())](const ForwardCall& call) {
        std::int64_t written = 0;
        for (std::int64_t index = 0; index < count && written < room; ++index) {
            if (input.number(call.inputs[0], index) == 0) {
                continue;
            }
            for (std::size_t axis = 0; axis < shape.size(); ++axis) {
                output.setInteger(call.outputs[0], written++, index / strides[axis] % shape[axis]);
            }
        }
    }};
}

}  // namespace

KernelRows generatorKernels() {
    using enum OpCode;
    return {
        {SHAPE, {prepareShapeQuery, nullptr, "all"}},
        {RANK, {prepareShapeQuery, nullptr, "all"}},
        {FILL, {prepareFill, nullptr, anyWholeBytes}},
        {ZEROS_LIKE, {prepareZeros, nullptr, anyWholeBytes}},
        {RANGE, {prepareRange, nullptr, "float32, int32, int64"}},
        {BROADCAST_ARGS, {prepareBroadcastArguments, nullptr, "int32, int64"}},
        {WHERE, {prepareWhere, nullptr, "float32, int8, uint8, int32, int64, bool"}},
    };
}

}  // namespace arenascope
