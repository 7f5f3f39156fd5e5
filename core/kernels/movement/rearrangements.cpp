#include "core/kernels/element_access.h"
#include "core/kernels/gradients.h"
#include "core/kernels/movement/element_copy.h"

// The operators whose outputs each take their elements from one input, in a regular order.

namespace arenascope {
namespace {

ForwardKernel prepareView(const Operands& operands) {
    if (bitsOf(operands.input().type) == 0) {
        failForType(operands.input().type);
    }
    return {[](const ForwardCall& call) {
        if (call.inputs[0].data() != call.outputs[0].data()) {
            moveElements(call.inputs[0], 0, call.outputs[0], 0, std::ssize(call.outputs[0]), 1);
        }
    }};
}

BackwardKernel prepareViewGradient(const Operands& operands) {
    requireFloat32(operands.output());
    return {[](const BackwardCall& call) {
        storeGradient(call.inputGradients[0],
                      [incoming = call.outputGradient](std::int64_t index) { return incoming[index]; });
    }};
}

/// Reads a tensor of `shape` with its axes in the order `permutation`.
LoopNest permutedNest(const Shape& shape, const Integers& permutation) {
    const Integers strides = stridesOf(shape);
    std::vector<Loop> loops(shape.size());
    std::int64_t outputStride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        const std::size_t source = normalAxis(permutation[axis], shape.size());
        loops[axis] = {shape[source], {strides[source], outputStride}};
        outputStride *= shape[source];
    }
    return LoopNest(loops);
}

/// A tile is a broadcast along a new axis before each old one.
LoopNest tiledNest(const Operands& operands) {
    const Integers multiples = integerValues(operands.input(1));
    Shape source;
    Shape whole;
    for (std::size_t axis = 0; axis < multiples.size(); ++axis) {
        const std::int32_t size = operands.input().shape[axis];
        source.insert(source.end(), {1, size});
        whole.insert(whole.end(), {size == 0 ? 0 : toDimension(multiples[axis]), size});
    }
    return LoopNest::broadcast(whole, {source, whole});
}

/// For each output, a walk through the input (position 0) and that output (position 1).
std::vector<LoopNest> rearrangingNests(const Operands& operands) {
    const Shape& input = operands.input(selectedSlot(operands.op->code)).shape;
    const Shape& output = operands.output().shape;
    const std::int32_t block = operands.options().blockSize;
    const Integers middleSwapped{0, 1, 3, 2, 4, 5};
    switch (operands.op->code) {
        case OpCode::TRANSPOSE: return {permutedNest(input, integerValues(operands.input(1)))};
        case OpCode::SPACE_TO_DEPTH:
            return {permutedNest({input[0], output[1], block, output[2], block, input[3]}, middleSwapped)};
        case OpCode::DEPTH_TO_SPACE:
            return {permutedNest({input[0], input[1], input[2], block, block, output[3]}, middleSwapped)};
        case OpCode::BROADCAST_TO: return {LoopNest::broadcast(output, {input, output})};
        case OpCode::TILE: return {tiledNest(operands)};
        default: break;
    }
    std::vector<LoopNest> nests;
    for (const TensorPart& part : selections(operands)) {
        nests.push_back(partNest(input, part.axes, 0));
    }
    return nests;
}

ForwardKernel prepareRearrangement(const Operands& operands) {
    const std::size_t slot = selectedSlot(operands.op->code);
    return {[slot, nests = rearrangingNests(operands),
             width = elementWidth(operands.input(slot))](const ForwardCall& call) {
        for (std::size_t output = 0; output < nests.size(); ++output) {
            copyAlong(nests[output], call.inputs[slot], call.outputs[output], width);
        }
    }};
}

BackwardKernel prepareRearrangementGradient(const Operands& operands) {
    requireFloat32(operands.output());
    return {[nest = rearrangingNests(operands).front()](const BackwardCall& call) {
        if (!call.inputGradients[0].values.empty()) {
            addBackAlong(nest, startSum(call.inputGradients[0]), call.outputGradient.data());
        }
    }};
}

}  // namespace

KernelRows rearrangementKernels() {
    using enum OpCode;
    KernelRows rows;
    for (const OpCode code : {EXPAND_DIMS, RESHAPE, SQUEEZE}) {
        rows.push_back({code, {prepareView, prepareViewGradient, "all of a fixed size"}});
    }
    for (const OpCode code :
         {BROADCAST_TO, DEPTH_TO_SPACE, REVERSE_V2, SLICE, SPACE_TO_DEPTH, STRIDED_SLICE, TILE, TRANSPOSE}) {
        rows.push_back({code, {prepareRearrangement, prepareRearrangementGradient, anyWholeBytes}});
    }
    for (const OpCode code : {SPLIT, SPLIT_V, UNPACK}) {
        rows.push_back({code, {prepareRearrangement, nullptr, anyWholeBytes}});
    }
    return rows;
}

}  // namespace arenascope
