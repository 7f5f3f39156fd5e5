#include "core/workflows/pack.h"

#include "core/base/error.h"
#include "core/planning/planners/interruptible.h"
#include "core/planning/planners/load.h"
#include "core/planning/planners/optimal.h"
#include "core/planning/planners/shared_placement.h"

namespace arenascope {

namespace {

void packBySearch(Packing& packing, const std::function<void(std::string)>& onProgress,
                  const std::stop_token& stop) {
    const auto onImprovement = [&](Bytes height, Bytes bound) {
        packing.height = height;
        packing.lowerBound = bound;
        onProgress(fmt::format("{:.3g} % above the bound", packing.percentAboveBound()));
    };
    Placement placement =
        planners::placeOptimal(packing.problem, {}, stop, planners::Patience::Thorough, onImprovement);
    packing.offsets = std::move(placement.offsets);
    packing.provedBound = placement.provedBound;
}

void packInOnePass(Packing& packing, Planner planner, const std::function<void(std::string)>& onProgress,
                   const std::stop_token& stop) {
    const Problem& problem = packing.problem;
    const planners::Effort effort(std::numeric_limits<planners::Work>::max(), problem.timeLimit, stop);
    const planners::Timeline timeline(problem);
    packing.lowerBound = planners::Load(problem, timeline).lowerBound;
    std::optional<planners::ItemOffsets> offsets = planners::tryToPlace(
        planner, problem, timeline, effort,
        [&](std::size_t placed) { onProgress(fmt::format("{} %", 100 * placed / problem.items.size())); });
    packing.plannerFinished = offsets.has_value();
    std::stop_source afterFirstPass;
    afterFirstPass.request_stop();
    packing.offsets = offsets ? std::move(*offsets)
                              : place(Planner::Optimal, problem, {}, afterFirstPass.get_token()).offsets;
}

}  // namespace

double Packing::percentAboveBound() const {
    return 100 * planners::partOf(height - lowerBound, lowerBound);
}

Packing packBuffers(const BufferCsv& buffers, const PackOptions& options,
                    const std::function<void(std::string)>& onProgress, const std::stop_token& stop) {
    Packing packing{buffers.problem()};
    Problem& problem = packing.problem;
    problem.capacity = options.capacity;
    problem.timeLimit = options.timeLimit;
    if (options.planner == Planner::Optimal) {
        packBySearch(packing, onProgress, stop);
    } else {
        require(!planners::pinsAnItemWithGaps(problem), "{}: buffers with gaps are pinned, which needs {}",
                buffers.fileName(), mention("planner", "optimal"));
        packInOnePass(packing, options.planner, onProgress, stop);
    }
    if (!problem.stays.empty()) {
        packing.lowerBound = planners::lowerBoundWithGaps(problem);
    }
    packing.height = planners::heightOf(problem, packing.offsets);
    packing.provedBound = std::max(packing.provedBound, packing.lowerBound);
    if (const auto collision =
            buffers.findCollision(problem, [&](ItemIndex item) { return packing.offsets[item]; })) {
        throw RunError(*collision + "; this is a fault of the planner");
    }
    return packing;
}

}  // namespace arenascope
