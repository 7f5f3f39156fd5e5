#include "core/workflows/remedies/training_config_plan.h"

#include <algorithm>

#include "core/base/sentence.h"
#include "core/planning/runtimes/option_rules.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/search/trainable_search.h"

namespace arenascope {

void requireTrainingConfig(const Model& model, const PlanOptions& options) {
    require(
        options.training.mode == Mode::Training && traitsOf(runtimeFor(model, options)).readsTrainingConfig,
        "-o writes onert-micro's training config; add {} {}", mention("mode", "training"),
        mention("runtime", "onert-micro"));
}

PlanPtr planForTrainingConfig(const ModelPtr& model, const Remedies& remedies) {
    const auto best = std::ranges::find_if(
        remedies.ranked, [](const Remedy& remedy) { return remedy.fits && remedy.choosesOperators; });
    PlanOptions options = best != remedies.ranked.end() ? best->options : remedies.given->options;
    options.training.trainableOps = weightedOperators(*model, options);
    // The runtime keeps other tensors for a config than for a number of layers, so the config itself is
    // planned.
    const PlanPtr plan = options.training.trainableOps.empty() ? nullptr : tryPlan(model, options);
    return plan && fitsBudget(*plan) ? plan : planMostWeights(model, remedies.given->options, 0);
}

}  // namespace arenascope
