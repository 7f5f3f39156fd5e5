#pragma once

#include <algorithm>
#include <memory>

#include "core/kernels/kernel.h"
#include "core/kernels/workspace_layout.h"

namespace arenascope {

/// A kernel from a class that is built from the operands and a workspace layout, and has `run` and perhaps
/// `keptBytes`. The class never sees an empty output.
template <typename Layer>
ForwardKernel forwardKernelOf(const Operands& operands) {
    if (operands.output().elements() == 0) {
        return {[](const ForwardCall&) {}};
    }
    WorkspaceLayout layout;
    const auto layer = std::make_shared<const Layer>(operands, layout);
    ForwardKernel kernel{[layer](const ForwardCall& call) { layer->run(call); }, layout.size()};
    if constexpr (requires { layer->keptBytes(); }) {
        kernel.packed = layer->keptBytes();
    }
    return kernel;
}

/// Zeroes the gradients that are to be overwritten. For an empty output, that is the whole backward.
void clearUnlessAdded(const BackwardCall& call);

/// `forwardKernelOf` for a class with `addGradients`: targets that are to be overwritten are cleared for it.
template <typename Layer>
BackwardKernel backwardKernelOf(const Operands& operands) {
    for (const Tensor* input : operands.inputs) {
        require(input == nullptr || input->type == ElementType::Float32, "only float32 can be trained");
    }
    WorkspaceLayout layout;
    const auto layer =
        operands.output().elements() == 0 ? nullptr : std::make_shared<const Layer>(operands, layout);
    const auto run = [layer](const BackwardCall& call) {
        clearUnlessAdded(call);
        if (layer) {
            layer->addGradients(call);
        }
    };
    return {run, layout.size()};
}

/// Empty if it is not wanted.
std::span<float> wantedGradient(const BackwardCall& call, std::size_t slot);

/// Fills `gradients` with those of the outputs from `first` on, taken back through the fused activation.
void gradientsBeforeActivation(Activation activation, const BackwardCall& call, std::int64_t first,
                               std::span<float> gradients);

}  // namespace arenascope
