#include "core/ir/operators/operand_checks.h"
#include "core/kernels/element_access.h"
#include "core/kernels/gradients.h"
#include "core/kernels/movement/element_copy.h"

// The operators that put their inputs into regular parts of one output.

namespace arenascope {
namespace {

/// For each input that holds values, a walk through it (position 0) and the output (position 1).
std::vector<LoopNest> assemblingNests(const Operands& operands) {
    const Assembly assembly = assemblyOf(operands);
    std::vector<LoopNest> nests;
    nests.reserve(assembly.parts.size());
    for (const std::vector<AxisRange>& part : assembly.parts) {
        nests.push_back(partNest(assembly.shape, part, 1));
    }
    return nests;
}

/// For inputs whose quantisation is not the output's, which TFLite allows for uint8.
ForwardKernel prepareRescalingJoin(const Operands& operands) {
    requireScale(operands.output(), "the output");
    std::vector<ElementAccess> inputs;
    inputs.reserve(operands.inputs.size());
    for (const Tensor* input : operands.inputs) {
        inputs.emplace_back(*input);
    }
    return {[inputs, nests = assemblingNests(operands),
             output = ElementAccess(operands.output())](const ForwardCall& call) {
        for (std::size_t slot = 0; slot < nests.size(); ++slot) {
            nests[slot].forEachElement([&](const Positions& at) {
                output.setReal(call.outputs[0], at[1], inputs[slot].real(call.inputs[slot], at[0]));
            });
        }
    }};
}

ForwardKernel prepareJoin(const Operands& operands) {
    require(operands.options().activation == Activation::None, "there is no kernel for a fused activation");
    const Tensor& output = operands.output();
    for (const Tensor* input : operands.inputs) {
        const Quantization& from = input->quantization;
        const Quantization& to = output.quantization;
        if (holdsQuantized(*input) && holdsQuantized(output) &&
            (from.scales != to.scales || from.zeroPoints != to.zeroPoints)) {
            return prepareRescalingJoin(operands);
        }
    }
    return {[nests = assemblingNests(operands), width = elementWidth(output)](const ForwardCall& call) {
        for (std::size_t slot = 0; slot < nests.size(); ++slot) {
            copyAlong(nests[slot], call.inputs[slot], call.outputs[0], width);
        }
    }};
}

/// Writes the output in one pass from its start, as TFLite Micro does, so that it may grow into the input.
ForwardKernel preparePad(const Operands& operands) {
    return {[nest = assemblingNests(operands).front(), zero = zeroElement(operands.output()),
             width = elementWidth(operands.input()), given = operands.hasInput(2)](const ForwardCall& call) {
        const MutableData output = call.outputs[0];
        const ConstData padding = given ? call.inputs[2] : zero;
        std::int64_t written = 0;
        const auto append = [&](const Positions& at, std::int64_t count) {
            fillElements(output.subspan(written * width, (at[1] - written) * width), padding);
            moveElements(call.inputs[0], at[0], output, at[1], count, width);
            written = at[1] + count;
        };
        if (nest.row().steps[1] == 1) {
            nest.forEachRow([&](const Positions& at) { append(at, nest.row().count); });
        } else {
            nest.forEachElement([&](const Positions& at) { append(at, 1); });
        }
        fillElements(output.subspan(written * width), padding);
    }};
}

BackwardKernel prepareAssemblyGradient(const Operands& operands) {
    requireFloat32(operands.output());
    const bool pads = operands.op->code == OpCode::PAD || operands.op->code == OpCode::PADV2;
    require(!pads || !operands.hasInput(2) || operands.input(2).isConstant(),
            "there is no backward kernel for a padding value that is computed");
    return {[nests = assemblingNests(operands)](const BackwardCall& call) {
        for (std::size_t slot = 0; slot < nests.size(); ++slot) {
            if (!call.inputGradients[slot].values.empty()) {
                addBackAlong(nests[slot], startSum(call.inputGradients[slot]), call.outputGradient.data());
            }
        }
    }};
}

/// The start is moved as far as it takes to keep the update inside.
ForwardKernel prepareSliceUpdate(const Operands& operands) {
    const Shape& whole = operands.input(0).shape;
    const Shape& update = operands.input(1).shape;
    std::vector<AxisRange> corner(update.size());
    std::ranges::transform(update, corner.begin(),
                           [](std::int32_t size) { return AxisRange{.count = size}; });

    return {[whole, update, nest = partNest(whole, corner, 1), strides = stridesOf(whole),
             starts = ElementAccess(operands.input(2)),
             width = elementWidth(operands.input())](const ForwardCall& call) {
        std::int64_t offset = 0;
        for (std::size_t axis = 0; axis < whole.size(); ++axis) {
            offset += strides[axis] * std::clamp<std::int64_t>(starts.integer(call.inputs[2], axis), 0,
                                                               whole[axis] - update[axis]);
        }
        moveElements(call.inputs[0], 0, call.outputs[0], 0, std::ssize(call.outputs[0]), 1);
        if (!call.inputs[1].empty()) {
            copyAlong(nest, call.inputs[1], call.outputs[0].subspan(offset * width), width);
        }
    }};
}

}  // namespace

KernelRows assemblyKernels() {
    using enum OpCode;
    return {
        {CONCATENATION, {prepareJoin, prepareAssemblyGradient, anyWholeBytes}},
        {PACK, {prepareJoin, prepareAssemblyGradient, anyWholeBytes}},
        {PAD, {preparePad, prepareAssemblyGradient, anyWholeBytes}},
        {PADV2, {preparePad, prepareAssemblyGradient, anyWholeBytes}},
        {DYNAMIC_UPDATE_SLICE, {prepareSliceUpdate, nullptr, anyWholeBytes}},
    };
}

}  // namespace arenascope
