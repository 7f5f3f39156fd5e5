#include "core/execution/validation.h"

#include <algorithm>
#include <numeric>

#include "core/execution/trainer.h"

namespace arenascope {

namespace {

bool namesOneClass(std::span<const float> target) {
    return target.size() > 1 && std::ranges::count(target, 1.0F) == 1 &&
           std::ranges::count(target, 0.0F) + 1 == std::ssize(target);
}

}  // namespace

std::string Validation::text() const {
    return fmt::format("validation loss {:.4g}{}", loss,
                       accuracy ? fmt::format(", accuracy {:.1f} %", 100 * *accuracy) : "");
}

Validation validate(Execution& trained, const PlanPtr& plan, const DataSet& data) {
    Execution execution(plan);
    resumeFrom(checkpointOf(trained, 0), execution);
    Validation result{trained.stepsTrained(), data.stepsPerEpoch() * data.batch()};
    std::vector<std::int64_t> batch(data.batch());
    double losses = 0;
    std::int64_t right = 0;
    bool classifies = true;
    for (std::int64_t first = 0; first < result.samples; first += data.batch()) {
        std::iota(batch.begin(), batch.end(), first);
        data.feed(execution, batch);
        execution.run(RunKind::Evaluation);
        losses += execution.loss();
        const Array output = execution.output(0);
        std::span<const float> predictions = viewAs<float>(ConstData(output.data));
        for (const std::int64_t sample : batch) {
            const std::span<const float> target = data.targetOf(sample);
            const std::span<const float> prediction = predictions.first(target.size());
            classifies = classifies && namesOneClass(target);
            right += target[std::ranges::max_element(prediction) - prediction.begin()] == 1.0F ? 1 : 0;
            predictions = predictions.subspan(target.size());
        }
    }
    result.loss = static_cast<float>(losses / static_cast<double>(data.stepsPerEpoch()));
    if (classifies) {
        result.accuracy = static_cast<float>(right) / static_cast<float>(result.samples);
    }
    return result;
}

}  // namespace arenascope
