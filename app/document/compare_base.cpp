#include "app/document/compare_base.h"

#include "app/document/wording.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Without what only some runtimes can honour.
PlanOptions optionsUnder(Runtime runtime, const PlanOptions& options) {
    return {.shapes = {.signature = options.shapes.signature,
                       .inputs = options.shapes.inputs,
                       .batch = options.shapes.batch},
            .runtime = {.name = runtime, .scratch = options.runtime.scratch},
            .training = {.mode = options.training.mode,
                         .trainLayers = options.training.trainLayers,
                         .trainableOps = options.training.trainableOps,
                         .loss = options.training.loss,
                         .optimizer = options.training.optimizer},
            .budget = {.ram = options.budget.ram, .reserve = options.budget.reserve}};
}

}  // namespace

std::vector<CompareBase> usualBases(const Plan& open) {
    std::vector<CompareBase> bases;
    if (open.schedule.model) {
        bases = {Runtime::Ideal, Runtime::Onert, Runtime::OnertMicro, Runtime::Tflm};
        if (open.schedule.options.runtime.name == Runtime::Ideal) {
            std::swap(bases[0], bases[1]);
        }
    }
    for (const Planner planner :
         {Planner::Greedy, Planner::Bump, Planner::FirstFit, Planner::Wic, Planner::Heap, Planner::Optimal}) {
        bases.emplace_back(planner);
    }
    return bases;
}

QString baseTitle(const CompareBase& base) {
    if (const auto* runtime = std::get_if<Runtime>(&base)) {
        return qText(nameOf(*runtime)) + " runtime";
    }
    if (const auto* planner = std::get_if<Planner>(&base)) {
        return qText(nameOf(*planner)) + " planner";
    }
    if (const auto* kept = std::get_if<PlanPtr>(&base)) {
        return "kept plan of " + sizeText((*kept)->requiredBytes);
    }
    return qText(std::get<Path>(base).filename().string());
}

PlanPtr planOfBase(const CompareBase& base, const OpenedPlan& open, PlanOptions options,
                   const std::stop_token& stop) {
    if (const auto* runtime = std::get_if<Runtime>(&base)) {
        require(open.model != nullptr, "another runtime needs the model");
        return planModel(open.model, optionsUnder(*runtime, options), stop);
    }
    if (const auto* planner = std::get_if<Planner>(&base)) {
        return withPlanner(*open.plan, *planner, stop);
    }
    if (const auto* file = std::get_if<Path>(&base)) {
        options.runtime.name = open.plan->schedule.options.runtime.name;
        return openPlan(*file, sourceKindOf(*file) == SourceKind::Model ? options : PlanOptions{}).plan;
    }
    return std::get<PlanPtr>(base);
}

}  // namespace arenascope
