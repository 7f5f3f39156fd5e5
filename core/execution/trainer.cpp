#include "core/execution/trainer.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <numeric>
#include <random>

#include "core/base/sentence.h"
#include "core/model_file/model_edit.h"

namespace arenascope {
namespace {

std::vector<std::int64_t> sampleOrder(std::int64_t samples, const TrainingRun& run, std::int64_t epoch) {
    std::vector<std::int64_t> order(samples);
    std::iota(order.begin(), order.end(), 0);
    if (run.shuffle) {
        // std::shuffle gives other orders with other standard libraries.
        std::seed_seq seeds{run.seed, static_cast<std::uint32_t>(epoch)};
        std::mt19937_64 random(seeds);
        for (std::size_t count = order.size(); count > 1; --count) {
            std::swap(order[count - 1], order[random() % count]);
        }
    }
    return order;
}

void requireNoReadFaults(const Execution& execution) {
    const std::vector<ReadFault>& faults = execution.faults();
    if (!faults.empty()) {
        throw RunError(fmt::format("the check found {} in training step {}; the first: {}",
                                   counted(std::ssize(faults), "bad read"), execution.stepsTrained(),
                                   faults.front().message));
    }
}

[[noreturn]] void failOnDivergence(const Execution& execution, std::string_view what, float value) {
    const Sentence advice =
        execution.plan().hasErrors()
            ? sentence("the plan has an error, and {} shows whether it overwrites live bytes",
                       mention("check"))
            : "try a smaller learning rate, or scale the data to about 1";
    throw RunError(fmt::format("{} turned {} in training step {}; {}", what,
                               std::isnan(value) ? "NaN" : "infinite", execution.stepsTrained(), advice));
}

bool trainsWholeStep(Execution& execution, const TrainingRun& run) {
    if (!run.pauses) {
        execution.train();
        return true;
    }
    execution.beginNextRun();
    while (!execution.finished()) {
        execution.step();
        if (run.pauses(execution)) {
            return false;
        }
    }
    return true;
}

/// The last update has no loss after it that would show this.
void requireFiniteWeights(Execution& execution) {
    for (const Execution::Trainable& trainable : execution.trainables()) {
        const auto bad =
            std::ranges::find_if(trainable.weights, [](float value) { return !std::isfinite(value); });
        if (bad != trainable.weights.end()) {
            failOnDivergence(execution, fmt::format("a weight of tensor {}", trainable.tensor), *bad);
        }
    }
}

}  // namespace

void feedBatch(Execution& execution, const DataSet& data, const TrainingRun& run, std::int64_t number) {
    const std::vector<std::int64_t> order = sampleOrder(data.samples(), run, number / data.stepsPerEpoch());
    data.feed(execution,
              std::span(order).subspan(number % data.stepsPerEpoch() * data.batch(), data.batch()));
}

void trainOn(Execution& execution, const DataSet& data, const TrainingRun& run,
             const std::function<void(const TrainingProgress&)>& report, const std::stop_token& stop) {
    std::vector<std::int64_t> order;
    double lossOfEpoch = 0;
    double stepsOfEpoch = 0;
    for (std::int64_t done = 0; done < run.steps && !stop.stop_requested(); ++done) {
        const std::int64_t epoch = execution.stepsTrained() / data.stepsPerEpoch();
        const std::int64_t batch = execution.stepsTrained() % data.stepsPerEpoch();
        if (batch == 0 || order.empty()) {
            order = sampleOrder(data.samples(), run, epoch);
            lossOfEpoch = stepsOfEpoch = 0;
        }
        data.feed(execution, std::span(order).subspan(batch * data.batch(), data.batch()));
        if (!trainsWholeStep(execution, run)) {
            return;
        }
        requireNoReadFaults(execution);
        if (!std::isfinite(execution.loss())) {
            failOnDivergence(execution, "the loss", execution.loss());
        }
        lossOfEpoch += execution.loss();
        ++stepsOfEpoch;
        report({execution.stepsTrained(), epoch + 1, execution.loss(),
                static_cast<float>(lossOfEpoch / stepsOfEpoch)});
    }
    requireFiniteWeights(execution);
}

Checkpoint checkpointOf(Execution& execution, std::int64_t epochs) {
    const auto copyOf = [](std::span<const float> values) {
        return std::vector(values.begin(), values.end());
    };
    Checkpoint checkpoint{.steps = execution.stepsTrained(), .epochs = epochs};
    for (const Execution::Trainable& each : execution.trainables()) {
        checkpoint.weights.push_back(
            {each.tensor, copyOf(each.weights), copyOf(each.firstMoment), copyOf(each.secondMoment)});
    }
    return checkpoint;
}

void resumeFrom(const Checkpoint& checkpoint, Execution& execution) {
    const std::vector<Execution::Trainable> trainables = execution.trainables();
    constexpr std::string_view mismatch =
        "the checkpoint holds other weights than those that this plan trains";
    require(std::ranges::equal(trainables, checkpoint.weights, {}, &Execution::Trainable::tensor,
                               &Checkpoint::Weights::tensor),
            mismatch);
    const auto restore = [&](const std::vector<float>& saved, std::span<float> target) {
        require(saved.size() == target.size(), mismatch);
        std::ranges::copy(saved, target.begin());
    };
    for (std::size_t index = 0; index < trainables.size(); ++index) {
        restore(checkpoint.weights[index].values, trainables[index].weights);
        restore(checkpoint.weights[index].firstMoment, trainables[index].firstMoment);
        restore(checkpoint.weights[index].secondMoment, trainables[index].secondMoment);
    }
    execution.setStepsTrained(checkpoint.steps);
}

ModelPtr trainedModel(Execution& execution) {
    const Schedule& schedule = execution.plan().schedule;
    ModelEdit edit(schedule.model);
    edit.select(schedule.entry);
    for (const Execution::Trainable& trainable : execution.trainables()) {
        edit[trainable.tensor].data = std::as_bytes(trainable.weights);
    }
    return edit.apply();
}

}  // namespace arenascope
