#pragma once

#include <functional>
#include <stop_token>

#include "core/execution/data_set.h"

namespace arenascope {

struct TrainingRun {
    std::int64_t steps = 1;  ///< On top of those that the execution has trained already.
    bool shuffle =
        false;  ///< Each epoch has its own order, which follows from the seed and the epoch's number.
    std::uint32_t seed = 0;

    /// If set, a training step goes kernel by kernel, and this is asked after each. If it says yes, the run
    /// ends inside that training step.
    std::function<bool(const Execution&)> pauses;
};

/// One finished training step.
struct TrainingProgress {
    std::int64_t step = 0;  ///< From 1, and on through resumed runs, as `epoch` is.
    std::int64_t epoch = 0;
    float loss = 0;       ///< Before the step's update.
    float epochLoss = 0;  ///< The mean over the steps that this run has made in the epoch so far.
};

/// Makes the batch that is `number`th in the run, counted from 0 through all epochs, the execution's input
/// and target.
void feedBatch(Execution& execution, const DataSet& data, const TrainingRun& run, std::int64_t number);

/// Trains on the batches that follow the execution's last one, so two runs give the same weights as one long
/// run. `report` is called on this thread after each step. A stop request ends the run between two steps.
/// A loss or weight that is not finite is a RunError, as is a fault that ExecutionOptions::check finds.
void trainOn(Execution& execution, const DataSet& data, const TrainingRun& run,
             const std::function<void(const TrainingProgress&)>& report, const std::stop_token& stop = {});

Checkpoint checkpointOf(Execution& execution, std::int64_t epochs);

/// The checkpoint must have been read for this execution's schedule.
void resumeFrom(const Checkpoint& checkpoint, Execution& execution);

/// The plan's model with the execution's weights in its file.
ModelPtr trainedModel(Execution& execution);

}  // namespace arenascope
