#include "core/workflows/compare.h"

#include "core/base/numbers.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// A saved plan keeps its own options, and is only held against the budget.
PlanPtr planOfFile(const Path& file, const PlanOptions& options, const std::stop_token& stop = {}) {
    PlanOptions limits = optionsOfStage(options, Stage::Verdict);
    limits.device.cpu = options.device.board.empty() ? std::nullopt : options.device.cpu;
    return openPlan(file, sourceKindOf(file) == SourceKind::SavedPlan ? limits : options, stop).plan;
}

}  // namespace

std::vector<CompareBase> usualBases(const Plan& plan) {
    std::vector<CompareBase> bases;
    if (plan.schedule.model) {
        // A real runtime is best held against the yardstick, and the yardstick against a real one.
        const bool ships = traitsOf(plan.schedule.options).ships;
        for (const bool wanted : {!ships, ships}) {
            for (const RuntimeTraits& runtime : allRuntimes()) {
                if (runtime.ships == wanted) {
                    bases.emplace_back(runtime.runtime);
                }
            }
        }
    }
    for (const Planner planner :
         {Planner::Greedy, Planner::Bump, Planner::FirstFit, Planner::Wic, Planner::Heap, Planner::Optimal}) {
        bases.emplace_back(planner);
    }
    return bases;
}

PlanPtr planOfBase(const CompareBase& base, const OpenedPlan& opened, const PlanOptions& options,
                   const std::stop_token& stop) {
    if (const auto* runtime = std::get_if<Runtime>(&base)) {
        require(opened.model != nullptr, "another runtime needs the model");
        return planModel(opened.model, onRuntime(options, *runtime), stop);
    }
    if (const auto* planner = std::get_if<Planner>(&base)) {
        return withPlanner(*opened.plan, *planner, stop);
    }
    if (const auto* file = std::get_if<Path>(&base)) {
        PlanOptions alike = forAnotherModel(options);
        alike.runtime.name = opened.plan->schedule.options.runtime.name;
        return planOfFile(*file, sourceKindOf(*file) == SourceKind::Model ? alike : PlanOptions{}, stop);
    }
    return std::get<PlanPtr>(base);
}

Comparison compareFiles(const Path& file, const Path& base, const PlanOptions& options) {
    const bool fileIsModel = sourceKindOf(file) == SourceKind::Model;
    const PlanPtr before = planOfFile(base, fileIsModel ? forAnotherModel(options) : options);
    PlanOptions now = options;
    if (fileIsModel && sourceKindOf(base) == SourceKind::SavedPlan) {
        // A board's CPU is no choice of the user's own, so it does not stop the lending.
        PlanOptions chosen = options;
        chosen.device.cpu = options.device.board.empty() ? options.device.cpu : std::nullopt;
        if (chosen == optionsOfStage(options, Stage::Verdict)) {
            now = forAnotherModel(before->schedule.options);
            now.device =
                options.device.cpu && options.device.cpu != now.device.cpu ? options.device : now.device;
        }
    }
    return comparePlans(before, planOfFile(file, now));
}

Survey surveyFile(const Path& file, const PlanOptions& options) {
    return sourceKindOf(file) == SourceKind::Model ? surveyModel(loadModel(file), options)
                                                   : surveySchedule(openPlan(file, options).plan->schedule);
}

GrowthLimit::GrowthLimit(std::string_view text) {
    text = trimmed(text);
    if (!text.ends_with('%')) {
        size_ = parseSize(text);
        return;
    }
    constexpr double mostPercent = 10'000;  // Keeps the share of any plan within 64 bits.
    percent_ = parseNumber<double>(trimmed(text.substr(0, text.size() - 1)));
    require(percent_ >= 0 && percent_ <= mostPercent, "'{}' is not from 0 to {} %", text, mostPercent);
}

Bytes GrowthLimit::of(Bytes base) const {
    return size_ + Bytes(static_cast<std::int64_t>(static_cast<double>(base.value) * percent_ / 100));
}

}  // namespace arenascope
