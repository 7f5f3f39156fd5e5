#pragma once

#include "core/execution/trainer.h"

namespace arenascope {

/// What a user has chosen. The rest comes from the model's training metadata, as far as the plan's runtime
/// reads it, or else has its usual value.
struct TrainingChoices {
    std::optional<float> learningRate;
    std::optional<float> beta1;
    std::optional<float> beta2;
    std::optional<float> epsilon;
};

/// Refuses values with which training cannot work, such as a beta of 1.
Hyperparameters chooseHyperparameters(const Schedule& schedule, const TrainingChoices& choices = {});

/// An execution that is ready to train this training plan.
Execution setUpTraining(PlanPtr plan, const TrainingChoices& choices, ExecutionOptions options = {});

/// Goes on from a checkpoint file of either layout.
void resumeFromFile(const Path& file, Execution& execution);

/// The checkpoint file of the plan's runtime.
std::string checkpointFile(Execution& execution, std::int64_t epochs);

}  // namespace arenascope
