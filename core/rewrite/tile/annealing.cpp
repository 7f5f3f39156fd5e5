#include "core/rewrite/tile/annealing.h"

#include <cmath>

#include "core/rewrite/tile/mutations.h"

namespace arenascope::tiling {
namespace {

/// The dead ends after which the packer gives a size up.
constexpr std::int32_t packingTries = 25;

/// The heat falls to this share of its start.
constexpr double finalHeat = 0.05;

/// The head shrinks only when all the calls at the peak do. So that lowering one of them counts as progress,
/// calls within a few of these shares of the peak add to the score.
constexpr double crowdedShare = 0.02;
constexpr double crowdingWeight = 0.5;

struct Peaks {
    double crowding = 0;
    std::vector<LayerIndex> layers;
};

Peaks peaksOf(const Workbench& bench) {
    const Clusters& clusters = bench.clusters();
    const double width = crowdedShare * static_cast<double>(clusters.peak) + 1;
    constexpr double negligible = 5;
    Peaks peaks;
    double sum = 0;
    for (std::size_t call = 0; call < bench.graph().calls.size(); ++call) {
        const double depth = static_cast<double>(clusters.peak - clusters.live[call]) / width;
        sum += depth < negligible ? std::exp(-depth) : 0;
        if (depth < 1) {
            peaks.layers.push_back(bench.graph().calls[call].layer);
        }
    }
    peaks.crowding = crowdingWeight * width * std::log(sum);
    return peaks;
}

}  // namespace

Tiling anneal(Workbench& bench, Tiling start, const Objective& objective, const AnnealingRun& run) {
    const std::int64_t begun = bench.work();
    const double heat = run.heat * static_cast<double>(start.head);
    bench.measure(start.recipe);
    Peaks peaks = peaksOf(bench);
    Tiling best = start;
    Tiling current = std::move(start);
    Recipe changed;
    for (std::int64_t round = 0; bench.work() - begun + round < run.work && run.goesOn(); ++round) {
        changed = current.recipe;
        // Now and then the recipe stays as it is and is only packed again.
        constexpr std::int32_t roundsPerRepacking = 40;
        const bool repacks = bench.dice.oneIn(roundsPerRepacking);
        for (int changes = bench.dice.oneIn(3) ? 2 : 1; changes > 0 && !repacks; --changes) {
            Recipe before = changed;
            if (!mutate(bench, changed, peaks.layers[bench.dice.below(std::ssize(peaks.layers))])) {
                changed = std::move(before);
            }
        }
        if ((!repacks && changed == current.recipe) || !bench.measure(changed) ||
            !objective.allows(bench.cost())) {
            continue;
        }
        // The threshold is drawn first, so most changes are turned down without being packed.
        const double progress = static_cast<double>(bench.work() - begun) / static_cast<double>(run.work);
        const double threshold = objective.scoreOf(current) + peaks.crowding -
                                 heat * std::pow(finalHeat, progress) * std::log(bench.dice.share());
        const GraphCost& cost = bench.cost();
        if (objective.scoreOf(cost, bench.leastHead()) > threshold) {
            continue;
        }
        Peaks newPeaks = peaksOf(bench);
        if (objective.scoreOf(cost, bench.leastHead()) + newPeaks.crowding > threshold) {
            continue;
        }
        const auto largestHead =
            static_cast<std::int64_t>(threshold - newPeaks.crowding - objective.priceOf(cost)) - cost.tail;
        if (std::optional<Tiling> packed = bench.pack(changed, largestHead, current.hints, packingTries)) {
            current = std::move(*packed);
            peaks = std::move(newPeaks);
            run.onTiling(current);
            if (objective.scoreOf(current) < objective.scoreOf(best)) {
                best = current;
            }
        }
    }
    return best;
}

}  // namespace arenascope::tiling
