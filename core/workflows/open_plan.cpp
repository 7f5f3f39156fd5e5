#include "core/workflows/open_plan.h"

#include "core/formats/buffer_csv.h"
#include "core/formats/plan_json.h"
#include "core/model_file/model_reader.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Takes over the options that need no model, and refuses the others.
void applyPlacementOptions(const Path& path, const PlanOptions& given, PlanOptions& options) {
    require(given == PlanOptions{.runtime = {.planner = given.runtime.planner},
                                 .budget = {.ram = given.budget.ram, .reserve = given.budget.reserve}},
            "{}: it holds no model, so of the plan options only --planner, --budget and --reserve apply",
            path.string());
    options.runtime.planner = given.runtime.planner ? given.runtime.planner : options.runtime.planner;
    options.budget.ram = given.budget.ram ? given.budget.ram : options.budget.ram;
    options.budget.reserve = given.budget.reserve > 0_B ? given.budget.reserve : options.budget.reserve;
}

PlanPtr openSavedPlan(const Path& path, const PlanOptions& options) {
    PlanPtr saved = loadPlan(path);
    if (options == PlanOptions{}) {
        return saved;
    }
    Schedule schedule = saved->schedule;
    applyPlacementOptions(path, options, schedule.options);
    return options.runtime.planner ? placeSchedule(std::move(schedule))
                                   : makePlan(std::move(schedule), {.ofBuffers = saved->offsets});
}

}  // namespace

SourceKind sourceKindOf(const Path& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".json") {
        return SourceKind::SavedPlan;
    }
    return extension == ".csv" || extension == ".tsv" ? SourceKind::BufferList : SourceKind::Model;
}

OpenedPlan openPlan(const Path& path, const PlanOptions& options) {
    if (sourceKindOf(path) == SourceKind::SavedPlan) {
        return {openSavedPlan(path, options)};
    }
    if (sourceKindOf(path) == SourceKind::BufferList) {
        Schedule schedule = loadBufferSchedule(path);
        applyPlacementOptions(path, options, schedule.options);
        return {placeSchedule(std::move(schedule))};
    }
    const ModelPtr model = loadModel(path);
    return {planModel(model, options), model};
}

PlanPtr withPlanner(const Plan& plan, Planner planner, const std::stop_token& stop) {
    Schedule schedule = plan.schedule;
    schedule.options.runtime.planner = planner;
    return placeSchedule(std::move(schedule), stop);
}

}  // namespace arenascope
