#pragma once

#include "core/execution/forward_step.h"

namespace arenascope {

/// One operator's backward step, bound to its kernel. Training has no dynamic shapes, so the bytes stay put.
class BackwardStep {
public:
    BackwardStep(RunState& state, StepIndex index);
    void run();

private:
    void bindForwardValues(const Operands& operands, const BackwardNeeds& needs);

    /// Gives the kernel, in the host's scratch, what the plan keeps in a smaller form or not at all.
    void lendHostScratch();

    /// A weight that this step changes itself.
    struct Descent {
        std::int32_t slot = 0;
        std::span<float> weights;
    };

    std::vector<Descent> descents_;
    RunState& state_;
    StepIndex index_;
    const Step& step_;
    BackwardKernel kernel_;
    std::vector<ConstData> inputs_;
    std::vector<GradientTarget> gradients_;
    BackwardCall call_;
};

}  // namespace arenascope
