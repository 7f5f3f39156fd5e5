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

    RunState& state_;
    StepIndex index_;
    const Step& step_;
    BackwardKernel kernel_;
    std::vector<ConstData> inputs_;
    std::vector<GradientTarget> gradients_;
    BackwardCall call_;
};

}  // namespace arenascope
