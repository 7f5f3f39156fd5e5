#include "core/planning/search/plan_model.h"

#include <algorithm>

#include "core/ir/shape_inference.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/option_rules.h"
#include "core/planning/search/overlap.h"
#include "core/planning/search/runtime_table.h"
#include "core/planning/verdict.h"

namespace arenascope {
namespace {

PlanPtr withNote(Plan plan, std::string kind, std::string message) {
    plan.schedule.findings.push_back({.kind = std::move(kind), .message = std::move(message)});
    plan.findings.push_back(plan.schedule.findings.back());
    return std::make_shared<const Plan>(std::move(plan));
}

}  // namespace

PlanPtr planWithoutAdvice(const ModelPtr& model, PlanOptions options, const std::stop_token& stop) {
    options = completedOptions(*model, std::move(options));
    const RuntimeEntry& runtime = runtimeEntry(runtimeFor(*model, options));
    const std::map<TensorIndex, Shape> shapes = changedInputShapes(*model, options);
    const GraphIndex entry = entryGraph(*model, options.signature);
    PlanPtr plan =
        runtime.plan(std::make_shared<const Model>(inferShapes(*model, entry, shapes)), options, stop);
    if (!shapes.empty() && !runtime.resizes) {
        plan = withNote(
            *plan, "resized",
            fmt::format("{} cannot resize inputs, so this is the plan of a model exported with these shapes",
                        nameOf(runtime.runtime)));
    }
    // An offline plan may bring overlaps that nobody asked for here.
    if (options.overlap || std::ranges::any_of(plan->overlaps, &BufferId::valid)) {
        const bool unused = options.overlap && options.planner != Planner::Optimal;
        plan = withNote(
            *plan, "overlap",
            std::string(unused ? "only the optimal planner makes use of --overlap; add --planner optimal"
                               : overlapCaveat));
    }
    return plan;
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
