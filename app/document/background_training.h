#pragma once

#include <QString>

#include "app/document/breakpoints.h"
#include "app/document/stepped_run.h"
#include "core/execution/validation.h"

namespace arenascope {

/// Many training steps at a go, from the weights and the data of a stepped run.
struct TrainingOrder {
    PlanPtr plan;
    RunSetup setup;
    DataFiles validation;  ///< May have no files.
    std::int64_t epochs = 1;
    Breakpoints breakpoints;
    StepIndex pausedAt;  ///< In the first training step, no breakpoint counts up to here.
};

/// What has happened since the last news.
struct TrainingNews {
    QString dataTaken;  ///< A line for each file that has been read.
    std::vector<float> losses;
    std::vector<Validation> validations;
    TrainingProgress last;
};

struct TrainingOutcome {
    TrainingNews news;
    WeightsPtr weights;  ///< After the last whole training step.
    StepIndex pausedAt;  ///< In the training step after that; invalid unless a breakpoint was met.
    std::string reason;
};

/// `tell` is called on this thread, about twenty times a second.
TrainingOutcome trainByOrder(const TrainingOrder& order, const std::function<void(const TrainingNews&)>& tell,
                             const std::stop_token& stop);

}  // namespace arenascope
