#include "core/rewrite/tile/tile.h"

#include "core/model_file/offline_plan.h"
#include "core/planning/runtimes/tflm/fault_baseline.h"
#include "core/planning/search/operator_order.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/kept_inputs.h"
#include "core/rewrite/place/place.h"
#include "core/rewrite/tile/loops/loop_search.h"
#include "core/rewrite/tile/time_as_rows.h"

namespace arenascope {

namespace {

constexpr Bytes flashForTiling{32 * 1024};
/// The search only estimates the file's size, so it aims this much lower than its own limit.
constexpr Bytes flashMargin{3 * 1024};

/// Each step of the search takes time for the whole graph, and for each pair of buffers that are alive
/// together.
constexpr std::int64_t mostTiledOperators = 4000;
constexpr std::int64_t mostBuffersAtOnce = 256;

/// What --scratch gives an operator by its index goes to each of its copies. A type that is gone gets none.
PlanOptions optionsForTiled(PlanOptions options, const TiledModel& tiled) {
    const std::map<std::string, Bytes> given = std::exchange(options.runtime.scratch, {});
    const std::set<std::string> types = tiled.model->operatorTypes();
    for (const auto& [key, size] : given) {
        if (key.find_first_not_of("0123456789") != std::string::npos &&
            (key != "PAD" || types.contains(key))) {
            options.runtime.scratch[key] = size;
        }
    }
    for (const OperatorIndex op : tiled.sources.indexes()) {
        if (const auto size = given.find(std::to_string(tiled.sources[op].value)); size != given.end()) {
            options.runtime.scratch[std::to_string(op.value)] = size->second;
        }
    }
    return options;
}

std::int64_t mostBuffersAlive(const Schedule& schedule) {
    std::int64_t most = 0;
    for (const Arena& arena : schedule.arenas) {
        for (std::int64_t alive = 0; const Event<BufferId>& event : arena.events) {
            alive += event.kind == Event<BufferId>::Claim ? 1 : -1;
            most = std::max(most, alive);
        }
    }
    return most;
}

/// The schedule that the search starts from: without an offline plan, and with its sequences along the rows.
Schedule scheduleToTile(const Rewrite& start) {
    const Schedule& given = start.plan->schedule;
    // --scratch may name operators by their indexes.
    if (const ModelPtr turned =
            given.options.runtime.scratch.empty() ? withTimeAsRows(given.model) : nullptr) {
        Schedule schedule = plainSchedule(*turned, given.options);
        if (!tflm::FaultBaseline(*given.model, given.options.device.sdk).isWorsenedBy(*schedule.model)) {
            return schedule;
        }
    }
    Model unplanned = *start.model;
    unplanned.metadata.erase(offlinePlanName);
    return plainSchedule(unplanned, given.options);
}

}  // namespace

std::string refusalToTile(const Plan& plan) {
    const Model& model = *plan.schedule.model;
    if (std::ssize(model.graphs[mainGraph].operators) > mostTiledOperators ||
        mostBuffersAlive(plan.schedule) > mostBuffersAtOnce) {
        return fmt::format("It is past the limit of {}, or of {} alive at once.",
                           counted(mostTiledOperators, "operator"), counted(mostBuffersAtOnce, "buffer"));
    }
    if (dependsOnItsOffsets(model)) {
        return "A custom operator may have the addresses of its offline plan built in.";
    }
    return plan.hasErrors() ? "The model has an error that tiling cannot fix." : "";
}

std::set<std::string> operatorTypesOfStrips() {
    using enum OpCode;
    return {opName(SLICE), opName(SPLIT_V), opName(PAD), opName(CONCATENATION)};
}

TilePass::TilePass(Rewrite start, const TileGoal& goal, const TilingProgress& progress,
                   const std::stop_token& stop)
    : start_(std::move(start)), largestFile_(start_.model->fileBytes() * 11 / 10 + flashForTiling) {
    const auto& [passes, overlap, isBrief, mostGrowth] = goal;
    const Schedule schedule = scheduleToTile(start_);
    const Bytes ownLimit = largestFile_ - schedule.model->fileBytes() - flashMargin;
    const TilingRules rules{
        .mostExtraWork = passes.mostExtraWork,
        .mostAddedFlash = std::min(ownLimit, mostGrowth.value_or(ownLimit)),
        .overlap = overlap,
        .keepInput = start_.keepsInputs,
        .order =
            lowerPeakOrders(schedule, {.overlap = overlap, .keepInput = start_.keepsInputs}, stop)[mainGraph],
        .effort = passes.effort,
        .isBrief = isBrief};
    tilings_ = searchTilings(schedule, rules, progress, stop);
    std::vector<TiledModel> models = std::move(tilings_.models);

    for (const TiledModel& tiled : models) {
        errorOfGrowth_ = std::max(
            errorOfGrowth_, tiled.model->fileBytes() - start_.model->fileBytes() - tiled.expectedGrowth);
    }
    // Most SDKs lack DYNAMIC_UPDATE_SLICE. A loop for a named one that does is dropped with its faults.
    if (passes.loops && schedule.options.device.sdk) {
        std::ranges::move(searchLoops(schedule, rules, stop), std::back_inserter(models));
    }
    for (const TiledModel& tiled : models) {
        if (std::optional<Rewrite> rewrite = planned(tiled)) {
            found_.push_back(std::move(*rewrite));
        }
    }
}

std::optional<Rewrite> TilePass::cheapestWithin(Bytes target) const {
    const std::optional<TiledModel> tiled =
        tilings_.cheapestWithin ? tilings_.cheapestWithin(target) : std::nullopt;
    return tiled ? planned(*tiled) : std::nullopt;
}

std::optional<Rewrite> TilePass::planned(const TiledModel& tiled) const {
    const PlanOptions options = optionsForTiled(start_.plan->schedule.options, tiled);
    Rewrite result = start_;
    result.model = start_.keepsInputs ? withInputsOutOfReach(tiled.model, options) : tiled.model;
    if (!result.model || result.model->fileBytes() > largestFile_) {
        return std::nullopt;
    }
    result.plan = planWithoutAdvice(result.model, options);
    result.tiled = tiled.rounds > 0 ? Tiled::InALoop : Tiled::InStrips;
    result.searchedInstructions = tiled.searchedInstructions;
    result.rounds = std::max(tiled.rounds, 1);
    return result.plan->hasErrors() ? std::nullopt : std::optional(std::move(result));
}

}  // namespace arenascope
