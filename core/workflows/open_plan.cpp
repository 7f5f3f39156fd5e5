#include "core/workflows/open_plan.h"

#include <algorithm>

#include "core/base/sentence.h"
#include "core/formats/buffer_csv.h"
#include "core/formats/plan_json.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/search/bank_plan.h"
#include "core/planning/search/collision_advice.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/other_builds.h"

namespace arenascope {
namespace {

/// Whether a search has made the schedule to suit the budget and the planner.
bool isTailored(const PlanOptions& options) {
    return options.training.recompute || traitsOf(options).generatesCode ||
           (traitsOf(options).placesBuffersInBanks && !options.budget.banks.empty());
}

}  // namespace

PlanOptions overlaidOnOwn(const Path& path, PlanOptions own, const PlanOptions& given) {
    if (!given.device.board.empty()) {
        own.budget = withoutDevice(own).budget;
        own.device.cpu = given.device.cpu ? given.device.cpu : own.device.cpu;
        own.device.sdkOfBoard = given.device.sdkOfBoard;
    } else if (given.budget.limitsRam()) {
        own.budget.ram.reset();
        own.budget.banks.clear();
    }
    for (const Option& option : optionTable()) {
        if (option.isSet(given) && option.stage != Stage::Schedule) {
            option.copy(given, own);
        }
        require(
            !option.isSet(given) || option.values(given) == option.values(own),
            "{}: it holds no model, so {} cannot apply; only {}, {} and the budget options can be changed",
            path.string(), option.mention(), mention("planner"), mention("board"));
    }
    return own;
}

PlanPtr judgedAgain(const Plan& given, const PlanOptions& options) {
    auto plan = std::make_shared<Plan>(given);
    PlanOptions& own = plan->schedule.options;
    const bool isSameBoard = own.device.board == options.device.board;
    own.device.board = options.device.board;
    own.budget = options.budget;
    const bool isOtherDevice =
        !givesSameSizes(traitsOf(own), own.device.resolved(), options.device.resolved());
    const auto nameOfBuild = [&](const DeviceOptions& named) {
        const Device device = named.resolved();
        return own.device.cpu == options.device.cpu ? sdkText(device) : std::string(nameOf(device.cpu));
    };
    for (std::vector<Finding>* findings : {&plan->schedule.findings, &plan->findings}) {
        if (isOtherDevice || !isSameBoard) {
            std::erase_if(*findings, [](const Finding& old) { return old.kind == FindingKind::OtherDevice; });
        }
        if (isOtherDevice) {
            findings->push_back({Level::Warning, FindingKind::OtherDevice,
                                 fmt::format("These sizes are those of {}, not of {}. Plan the model itself "
                                             "for that device.",
                                             nameOfBuild(own.device), nameOfBuild(options.device))});
        }
    }
    renewVerdict(*plan);
    return plan;
}

SourceKind sourceKindOf(const Path& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".json") {
        return SourceKind::SavedPlan;
    }
    return extension == ".csv" || extension == ".tsv" ? SourceKind::BufferList : SourceKind::Model;
}

PlanPtr planBufferList(Schedule schedule, const PlanOptions& options, const std::stop_token& stop) {
    schedule.options = overlaidOnOwn(schedule.origin.name, schedule.options, options);
    return spreadOverBanks(placeSchedule(std::move(schedule), stop), stop);
}

OpenedPlan openPlan(const Path& path, const PlanOptions& options, const std::stop_token& stop) {
    if (sourceKindOf(path) == SourceKind::SavedPlan) {
        const PlanPtr saved = loadPlan(path);
        const PlanOptions merged = overlaidOnOwn(path, saved->schedule.options, options);
        const PlanPtr plan =
            options.runtime.planner ? withPlanner(*saved, *options.runtime.planner, stop) : saved;
        return {merged == plan->schedule.options ? plan : judgedAgain(*plan, merged)};
    }
    if (sourceKindOf(path) == SourceKind::BufferList) {
        return {planBufferList(loadBufferSchedule(path), options, stop)};
    }
    const ModelPtr model = loadModel(path, FileAccess::Map);
    return {planModel(model, options, stop), model};
}

PlanPtr withOptions(const OpenedPlan& opened, const PlanOptions& before, const PlanOptions& after,
                    const std::stop_token& stop) {
    PlanOptions wanted = after;
    wanted.runtime.name = opened.plan->schedule.options.runtime.name;
    const bool needsSchedule =
        optionsOfStage(before, Stage::Schedule) != optionsOfStage(after, Stage::Schedule) ||
        isTailored(opened.plan->schedule.options) || isTailored(wanted);
    if (opened.model && needsSchedule) {
        return planModel(opened.model, after, stop);
    }
    PlanPtr plan = opened.plan;
    if (after.runtime.planner != before.runtime.planner) {
        plan = withPlanner(*plan, plannerOf(wanted), stop);
        plan = opened.model ? withCollisionAdvice(opened.model, plan, stop) : plan;
    }
    return judgedAgain(*plan, after);
}

PlanPtr withBufferAt(const Plan& plan, BufferId root, Bytes offset) {
    Schedule schedule = plan.schedule;
    schedule.options.runtime.planner.reset();
    Offsets offsets{.ofBuffers = plan.offsets};
    offsets.ofBuffers[root] = offset;
    if (std::optional<Bytes>& pinned = schedule.buffers[root].pinned) {
        pinned = offset;
    }
    return makePlan(std::move(schedule), std::move(offsets));
}

}  // namespace arenascope
