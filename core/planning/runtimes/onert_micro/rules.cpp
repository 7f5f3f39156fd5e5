
#include "core/model_file/training_metadata.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {
namespace {

/// Of the metadata's list of operators onert-micro reads only the first, and trains from there to the end.
void takeTrainedRange(const Model& model, PlanOptions& options) {
    TrainingOptions& training = options.training;
    if (training.mode != Mode::Training || training.trainLayers || !training.trainableOps.empty()) {
        return;
    }
    if (const auto metadata = readTrainingMetadata(model); metadata && !metadata->trainableOps.empty()) {
        training.trainLayers =
            model.graphs[mainGraph].operators.nextIndex().value - metadata->trainableOps.begin()->first.value;
    }
}

}  // namespace

RuntimeRules onertMicroRules() {
    return {.schedule = scheduleOnertMicro, .takeFileSettings = takeTrainedRange};
}

}  // namespace arenascope
