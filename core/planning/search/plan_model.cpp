#include "core/planning/search/plan_model.h"

#include <algorithm>

#include "core/ir/shape_inference.h"
#include "core/planning/kernel_overlaps.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/option_rules.h"
#include "core/planning/search/runtime_table.h"
#include "core/planning/verdict.h"

namespace arenascope {
namespace {

PlanPtr withFindings(const PlanPtr& given, const std::vector<Finding>& findings) {
    if (findings.empty()) {
        return given;
    }
    auto plan = std::make_shared<Plan>(*given);
    for (std::vector<Finding>* list : {&plan->schedule.findings, &plan->findings}) {
        list->insert(list->end(), findings.begin(), findings.end());
    }
    std::ranges::stable_sort(plan->findings, {}, &Finding::level);
    return plan;
}

}  // namespace

PlanPtr planWithoutAdvice(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    options = completedOptions(*model, std::move(options));
    const RuntimeEntry& runtime = runtimeEntry(runtimeFor(*model, options));
    const std::map<TensorIndex, Shape> shapes = changedInputShapes(*model, options);
    const GraphIndex entry = entryGraph(*model, options.shapes.signature);
    const PlanPtr plan =
        runtime.plan(std::make_shared<const Model>(inferShapes(*model, entry, shapes)), options, stop);
    std::vector<Finding> findings;
    if (auto refusal =
            runtime.refusalOfFile != nullptr ? runtime.refusalOfFile(*model, options) : std::nullopt) {
        findings.push_back(std::move(*refusal));
    }
    if (!shapes.empty() && !runtime.resizes) {
        findings.push_back(
            {Level::Note, FindingKind::Resized,
             fmt::format("{} cannot resize inputs, so this is the plan of a model exported with these shapes",
                         nameOf(runtime.runtime))});
    }
    // An offline plan may bring overlaps that nobody asked for here.
    if (auto overlaps = overlapFinding(*plan)) {
        findings.push_back(std::move(*overlaps));
    }
    return withFindings(plan, findings);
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
