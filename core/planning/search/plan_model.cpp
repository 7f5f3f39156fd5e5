#include "core/planning/search/plan_model.h"

#include "core/ir/shape_inference.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/option_rules.h"
#include "core/planning/search/runtime_table.h"
#include "core/planning/verdict.h"

namespace arenascope {

PlanPtr planWithoutAdvice(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    options = completedOptions(*model, std::move(options));
    const RuntimeEntry& runtime = runtimeEntry(runtimeFor(*model, options));
    const std::map<TensorIndex, Shape> shapes = changedInputShapes(*model, options);
    const GraphIndex entry = entryGraph(*model, options.signature);
    PlanPtr plan =
        runtime.plan(std::make_shared<const Model>(inferShapes(*model, entry, shapes)), options, stop);
    if (shapes.empty() || runtime.resizes) {
        return plan;
    }
    auto annotated = std::make_shared<Plan>(*plan);
    const Finding note{
        .kind = "resized",
        .message = fmt::format("{} cannot resize inputs, so this is the plan of a model exported with "
                               "these shapes",
                               nameOf(runtime.runtime))};
    annotated->schedule.findings.push_back(note);
    annotated->findings.push_back(note);
    return annotated;
}

PlanPtr tryPlan(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    try {
        return planWithoutAdvice(model, std::move(options), stop);
    } catch (const InputError&) {
        return nullptr;
    }
}

PlanPtr planModel(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    return withCollisionAdvice(model, planWithoutAdvice(model, std::move(options), stop), stop);
}

bool fitsBudget(const Plan& plan) {
    const auto verdict = verdictOf(plan);
    return verdict && verdict->fit == Fit::Fits;
}

}  // namespace arenascope
