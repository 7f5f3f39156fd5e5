#include "core/workflows/compare.h"

#include "core/base/numbers.h"
#include "core/base/sentence.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/firmware/open_firmware.h"

namespace arenascope {
namespace {

/// Only the board and the budget.
PlanOptions limitsOf(const PlanOptions& options) {
    PlanOptions limits = optionsOfStage(options, Stage::Verdict);
    limits.device.cpu = options.device.board.empty() ? std::nullopt : options.device.cpu;
    return limits;
}

PlanOptions optionsLike(const PlanOptions& base, const PlanOptions& given) {
    // A board's CPU is no choice of the user's own, so it does not stop the lending.
    PlanOptions chosen = given;
    chosen.device.cpu = given.device.board.empty() ? given.device.cpu : std::nullopt;
    if (chosen != optionsOfStage(given, Stage::Verdict)) {
        return given;
    }
    PlanOptions lent = forAnotherModel(base);
    lent.device = given.device.cpu && given.device.cpu != lent.device.cpu ? given.device : lent.device;
    return lent;
}

/// A saved file keeps its own options, and is only held against the budget.
Firmware firmwareOfFiles(const std::vector<Path>& files, const PlanOptions& options,
                         const std::stop_token& stop = {}) {
    return openFirmware(files,
                        sourceKindOf(files.front()) == SourceKind::SavedPlan ? limitsOf(options) : options,
                        stop)
        .firmware;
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
        require(opened.model != nullptr, "to plan for another runtime, the model itself is needed");
        return planModel(opened.model, onRuntime(options, *runtime), stop);
    }
    if (const auto* planner = std::get_if<Planner>(&base)) {
        return withPlanner(*opened.plan, *planner, stop);
    }
    if (const auto* file = std::get_if<Path>(&base)) {
        PlanOptions alike = forAnotherModel(options);
        alike.runtime.name = opened.plan->schedule.options.runtime.name;
        return openPlan(*file, sourceKindOf(*file) == SourceKind::Model ? alike : PlanOptions{}, stop).plan;
    }
    return std::get<PlanPtr>(base);
}

FirmwareComparison compareFiles(const std::vector<Path>& files, const Path& base, const PlanOptions& options,
                                const std::optional<PlannerCommand>& command) {
    const bool areModels = sourceKindOf(files.front()) == SourceKind::Model;
    Firmware before = firmwareOfFiles({base}, areModels ? forAnotherModel(options) : options);
    require(files.size() == 1 || !before.sole(),
            "{}: the base of several models is a saved firmware, which `arenascope plan MODEL... -o "
            "base.json` writes",
            base.string());
    const bool borrows = areModels && sourceKindOf(base) == SourceKind::SavedPlan;
    Firmware after = firmwareOfFiles(files, borrows ? optionsLike(before.options, options) : options);
    require(!command || (before.sole() && after.sole()), "{} takes one model", mention("planner-command"));
    return compareFirmwares(std::move(before),
                            command ? firmwareOf(withPlanner(*after.sole(), *command)) : std::move(after));
}

Survey surveyFile(const Path& file, const PlanOptions& options,
                  const std::optional<PlannerCommand>& command) {
    return sourceKindOf(file) == SourceKind::Model
               ? surveyModel(loadModel(file, FileAccess::Map), options, command)
               : surveySchedule(openPlan(file, options).plan->schedule, command);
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
