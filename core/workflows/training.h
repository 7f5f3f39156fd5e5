#pragma once

#include "core/execution/data_set.h"
#include "core/execution/trainer.h"
#include "core/formats/samples.h"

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

/// A file for each input of the model, and then the targets.
struct DataFiles {
    std::vector<Path> files;
    std::vector<TableChoices> choices;  ///< For each file; those that are missing have their defaults.
};

/// NAME_x.npy and NAME_y.npy, if both lie beside the model.
DataFiles dataBeside(const Path& model);

/// `onRead` hears of each file, also if the next one then fails.
DataSet loadDataSet(const Execution& execution, const DataFiles& data,
                    const std::function<void(const Path&, const Samples&)>& onRead = {});

/// Goes on from a checkpoint file of either layout.
void resumeFromFile(const Path& file, Execution& execution);

/// Whether the checkpoint file holds Adam's moments.
bool wasTrainedWithAdam(const Path& checkpoint);

/// Whether training by this schedule leaves the checkpoint's moments behind.
bool ignoresMomentsOf(const Path& checkpoint, const Schedule& schedule);

/// Refuses an `output` that would replace the resumed checkpoint with one that lacks its moments.
void requireMomentsKept(const Path& resumed, const Path& output, const Schedule& schedule);

/// Weights that were trained in a plan with a memory fault must not be kept: this is a RunError for it.
void requireSoundWeights(const Plan& plan);

/// The checkpoint file of the plan's runtime. Refuses the weights of a plan with a memory fault.
std::string checkpointFile(Execution& execution, std::int64_t epochs);

/// An execution of the model with the weights of the state that its generated program has saved.
Execution executionOfState(const ModelPtr& model, const Path& state);

}  // namespace arenascope
