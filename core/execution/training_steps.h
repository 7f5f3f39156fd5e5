#pragma once

#include "core/execution/run_state.h"

namespace arenascope {

struct ElementRange {
    std::int64_t first = 0;
    std::int64_t count = 0;
};

/// The elements that have a gradient: half the rows of a weight under Upper and Lower, else all.
ElementRange trainedRange(const Tensor& tensor, TrainedPart part);

/// Gives the sum of the samples' losses.
double runLoss(RunState& state, StepIndex index);

void runAccumulate(RunState& state, StepIndex index);

/// `number` is 1 in the first training step.
void runUpdate(RunState& state, StepIndex index, std::int64_t number);

/// Each weight that an update step changes, once.
std::vector<Execution::Trainable> trainablesOf(RunState& state);

}  // namespace arenascope
