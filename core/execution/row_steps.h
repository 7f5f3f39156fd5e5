#pragma once

#include "core/execution/batch_feed.h"
#include "core/execution/run_state.h"
#include "core/planning/streaming/kernel_calls.h"

namespace arenascope {

/// Runs the steps of a compiled plan as the generated program does, with its portable kernels.
class RowSteps {
public:
    RowSteps(RunState& state, BatchFeed& feed);

    /// Moves the windows, and then calls the kernels.
    void run(StepIndex index);

private:
    void moveWindows(StepIndex index);
    /// The arena's start for an absent operand, which no kernel touches.
    std::byte* addressOf(const CallOperand& operand);

    RunState& state_;
    BatchFeed& feed_;
    KernelCalls calls_;
    IndexedVector<StepIndex, std::vector<BufferId>> takingOver_;
};

}  // namespace arenascope
