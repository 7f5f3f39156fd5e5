#include "core/planning/runtimes/ideal/ideal.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {

RuntimeRules idealRules() {
    return {.schedule = [](const ModelPtr& model,
                           const PlanOptions& options) { return scheduleIdeal(model, options); },
            .trainingScheduler = [](const ModelPtr& model, const PlanOptions& options,
                                    const std::stop_token& /*stop*/) -> TrainingScheduler {
                return [model, options](const RecomputedOperators& recomputed) {
                    return scheduleIdeal(model, options, {.recomputed = recomputed});
                };
            },
            .prepareModel = modelToTrain};
}

}  // namespace arenascope
