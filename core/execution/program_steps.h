#pragma once

#include "core/execution/batch_feed.h"
#include "core/execution/run_state.h"
#include "core/planning/streaming/kernel_calls.h"

namespace arenascope {

/// Runs the steps of a compiled plan as the generated program does, with its portable kernels.
class ProgramSteps {
public:
    ProgramSteps(RunState& state, BatchFeed& feed);

    /// Moves the windows, and then calls the kernels. Gives the sum of the samples' losses, if it is the
    /// loss.
    /// `update` is the number of the training step, from 1.
    double run(StepIndex index, std::int64_t update);

private:
    void moveWindows(StepIndex index);
    /// The arena's start for an absent operand, which no kernel touches.
    std::byte* addressOf(const CallOperand& operand);

    RunState& state_;
    BatchFeed& feed_;
    KernelCalls calls_;
    IndexedVector<StepIndex, std::optional<std::vector<KernelCall>>> known_;
    IndexedVector<StepIndex, std::vector<BufferId>> takingOver_;
};

}  // namespace arenascope
