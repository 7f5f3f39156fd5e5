#include "app/document/background_training.h"

#include <QElapsedTimer>

#include "app/widgets/text.h"

namespace arenascope {

TrainingOutcome trainByOrder(const TrainingOrder& order, const std::function<void(const TrainingNews&)>& tell,
                             const std::stop_token& stop) {
    constexpr int frameMilliseconds = 50;
    Execution execution = setUpTraining(order.plan, order.setup.choices);
    if (order.setup.weights) {
        resumeFrom(*order.setup.weights, execution);
    }
    QStringList taken;
    const auto tellOfFile = [&](const Path& file, const Samples& samples) {
        taken << qText(file.filename().string() + samples.name.substr(file.string().size()) + ": " +
                       samples.taken);
        tell({.dataTaken = taken.join('\n')});
    };
    const DataSet data = loadDataSet(execution, order.setup.data, tellOfFile);
    const auto validationData = order.validation.files.empty()
                                    ? std::nullopt
                                    : std::optional(loadDataSet(execution, order.validation));

    TrainingOutcome outcome;
    StepIndex passed = order.pausedAt;
    TrainingRun run{.steps = order.epochs * data.stepsPerEpoch(), .shuffle = order.setup.shuffles};
    if (order.breakpoints.any()) {
        run.pauses = [&](const Execution& running) {
            outcome.reason = running.lastStep() > passed ? order.breakpoints.reasonToStop(running, 0) : "";
            return !outcome.reason.empty();
        };
    }
    QElapsedTimer sinceTold;
    sinceTold.start();
    const auto report = [&](const TrainingProgress& progress) {
        passed = {};
        outcome.news.losses.push_back(progress.loss);
        outcome.news.last = progress;
        if (validationData && progress.step % data.stepsPerEpoch() == 0) {
            outcome.news.validations.push_back(validate(execution, order.plan, *validationData));
        }
        if (sinceTold.hasExpired(frameMilliseconds)) {
            sinceTold.restart();
            tell(std::exchange(outcome.news, {}));
        }
    };
    trainOn(execution, data, run, report, stop);
    if (!outcome.reason.empty()) {
        outcome.pausedAt = execution.lastStep();
        execution.rewind();
    }
    outcome.weights = std::make_shared<const Checkpoint>(checkpointOf(execution, 0));
    return outcome;
}

}  // namespace arenascope
