#include "core/workflows/training.h"

#include <cmath>

#include "core/base/sentence.h"
#include "core/formats/checkpoint.h"
#include "core/formats/device_state.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {

Hyperparameters chooseHyperparameters(const Schedule& schedule, const TrainingChoices& choices) {
    require(schedule.model && schedule.training, "training needs a model and a training plan");
    TrainingMetadata metadata = readTrainingMetadata(*schedule.model).value_or(TrainingMetadata{});
    if (!schedule.training->readsAdamFromMetadata) {
        metadata.beta1 = metadata.beta2 = metadata.epsilon = std::nullopt;
    }
    const Hyperparameters usual;
    const Hyperparameters chosen{
        .learningRate = choices.learningRate.value_or(metadata.learningRate.value_or(usual.learningRate)),
        .beta1 = choices.beta1.value_or(metadata.beta1.value_or(usual.beta1)),
        .beta2 = choices.beta2 ? choices.beta2 : metadata.beta2,
        .epsilon = choices.epsilon.value_or(metadata.epsilon.value_or(usual.epsilon))};
    require(chosen.learningRate >= 0 && std::isfinite(chosen.learningRate),
            "{} is {}; it must be a number that is not negative", mention("learning-rate"),
            chosen.learningRate);
    require(chosen.epsilon > 0 && std::isfinite(chosen.epsilon), "{} is {}; it must be a number above 0",
            mention("epsilon"), chosen.epsilon);
    for (const auto& [name, beta] :
         {std::pair{mention("beta1"), chosen.beta1}, {mention("beta2"), chosen.beta2.value_or(0)}}) {
        require(beta >= 0 && beta < 1, "{} is {}; it must be at least 0 and below 1", name, beta);
    }
    return chosen;
}

Execution setUpTraining(PlanPtr plan, const TrainingChoices& choices, ExecutionOptions options) {
    options.hyperparameters = chooseHyperparameters(plan->schedule, choices);
    return Execution(std::move(plan), options);
}

DataFiles dataBeside(const Path& model) {
    const std::string stem = (model.parent_path() / model.stem()).string();
    const std::vector<Path> files{stem + "_x.npy", stem + "_y.npy"};
    std::error_code unreachable;
    const auto exists = [&](const Path& file) { return std::filesystem::exists(file, unreachable); };
    return {std::ranges::all_of(files, exists) ? files : std::vector<Path>()};
}

DataSet loadDataSet(const Execution& execution, const DataFiles& data,
                    const std::function<void(const Path&, const Samples&)>& onRead) {
    std::vector<Samples> samples;
    for (const Path& file : data.files) {
        samples.push_back(loadSamples(
            file, samples.size() < data.choices.size() ? data.choices[samples.size()] : TableChoices()));
        if (onRead) {
            onRead(file, samples.back());
        }
    }
    const Samples targets = std::move(samples.back());
    samples.pop_back();
    return {execution, samples, targets};
}

void resumeFromFile(const Path& file, Execution& execution) {
    const SharedData data = loadFile(file, FileAccess::Map);
    within(file.string(),
           [&] { resumeFrom(parseCheckpoint(execution.plan().schedule, data.bytes), execution); });
}

bool wasTrainedWithAdam(const Path& checkpoint) {
    const SharedData data = loadFile(checkpoint, FileAccess::Map);
    return within(checkpoint.string(), [&] { return holdsMoments(data.bytes); });
}

bool ignoresMomentsOf(const Path& checkpoint, const Schedule& schedule) {
    return schedule.training->optimizer != Optimizer::Adam && wasTrainedWithAdam(checkpoint);
}

void requireMomentsKept(const Path& resumed, const Path& output, const Schedule& schedule) {
    std::error_code absent;
    require(!std::filesystem::equivalent(resumed, output, absent) || !ignoresMomentsOf(resumed, schedule),
            "{}: it holds Adam's moments, which a checkpoint of another optimizer would erase; go on with "
            "Adam, or write the "
            "checkpoint to another file",
            output.string());
}

void requireSoundWeights(const Plan& plan) {
    if (hasMemoryFault(plan)) {
        throw RunError(
            "the plan has a memory error, so weights that are trained in it cannot be trusted and are not "
            "saved; change the options until the error is gone");
    }
}

std::string checkpointFile(Execution& execution, std::int64_t epochs) {
    requireSoundWeights(execution.plan());
    return checkpointBytes(execution.plan().schedule, checkpointOf(execution, epochs));
}

Execution executionOfState(const ModelPtr& model, const Path& state) {
    PlanOptions options =
        within(state.string(), [&] { return optionsOfState(*model, loadFile(state).bytes); });
    options.runtime = {.name = Runtime::Ideal, .planner = Planner::Bump};
    Execution execution(planModel(model, options));
    resumeFromFile(state, execution);
    return execution;
}

}  // namespace arenascope
