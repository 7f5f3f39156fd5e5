// onert trains in six arenas that never share bytes, and a seventh that mirrors the weights for Adam.

#include "core/base/sentence.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/runtimes/onert/process_heap.h"
#include "core/planning/runtimes/onert/training_layout.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope::onert {
namespace {

TrainingFormulas formulasFor(const Schedule& schedule, const TrainingGraph& training) {
    const auto metadata = readTrainingMetadata(*schedule.model);
    const float scale =
        metadata && metadata->sumsOverBatch ? 1 : 1 / samplesIn(training.graph.tensors[training.prediction]);
    return {.loss = schedule.options.training.loss.value_or(Loss::MeanSquaredError),
            .fromLogits = !endsInSoftmax(training.graph),
            .probabilityFloor = 1e-20F,
            .lossScale = scale,
            .gradientScale = scale,
            .optimizer = schedule.options.training.optimizer.value_or(Optimizer::Sgd),
            .readsAdamFromMetadata = false};
}

/// Says where onert does not do what the model's training metadata seems to ask.
void reportIgnoredMetadata(Schedule& schedule) {
    const auto metadata = readTrainingMetadata(*schedule.model);
    const TrainingOptions& options = schedule.options.training;
    if (metadata && !options.trainLayers && options.trainableOps.empty()) {
        schedule.findings.push_back(
            {Level::Warning, FindingKind::TrainingMetadata,
             sentence("The model's training metadata lists no operator, so the real onert trains nothing "
                      "unless the application chooses some. Here all are trained; choose with {} or {}.",
                      mention("train-layers"), mention("trainable-ops"))});
    }
    if (metadata && options.optimizer == Optimizer::Adam &&
        (metadata->beta1 || metadata->beta2 || metadata->epsilon)) {
        schedule.findings.push_back(
            {Level::Note, FindingKind::TrainingMetadata,
             "onert ignores Adam's betas and epsilon in the model's training metadata."});
    }
}

OutsidePart callersCopies(const TrainingLayout& layout) {
    const Graph& graph = layout.training.graph;
    std::vector<TensorIndex> ends = graph.inputs;
    ends.push_back(layout.training.target);
    ends.insert(ends.end(), graph.outputs.begin(), graph.outputs.end());
    OutsidePart part{.name = "inputs-and-outputs"};
    part.why = "The application holds a batch of inputs, its targets and the output; onert copies them.";
    for (const TensorIndex end : distinctOperands(ends)) {
        if (layout.values[end].valid()) {
            part.entries.push_back(
                {labelOf(layout.schedule.buffers[layout.values[end]]), graph.tensors[end].size()});
            part.bytes += part.entries.back().bytes;
        }
    }
    return part;
}

}  // namespace

void addTraining(ScheduleBuilder& builder) {
    Schedule& schedule = builder.schedule();
    TrainingLayout layout(builder);
    schedule.training = formulasFor(schedule, layout.training);
    addTrainingForward(layout);
    addTrainingBackward(layout);
    layout.closeArenas();
    schedule.outside.push_back(callersCopies(layout));
    countTrainingHeap(schedule, layout.training);
    addTrainingRefusals(schedule, layout.training);
    addTrainingFindings(schedule, layout.training);
    reportIgnoredMetadata(schedule);
}

}  // namespace arenascope::onert
