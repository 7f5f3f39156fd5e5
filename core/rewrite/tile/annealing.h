#pragma once

#include "core/rewrite/tile/workbench.h"

namespace arenascope::tiling {

/// What makes one tiling better than another, as a score in bytes of arena. Lower is better.
struct Objective {
    std::int64_t mostMultiplyAdds = 0;
    std::int64_t mostAddedFlash = 0;
    /// An arena below this is no better than one of this size.
    std::int64_t goodEnough = 0;
    /// The bytes of arena that one of each is worth.
    double perInstruction = 0;
    double perFlashByte = 0;

    [[nodiscard]] bool allows(const GraphCost& cost) const {
        return cost.multiplyAdds <= mostMultiplyAdds && cost.addedFlash <= mostAddedFlash;
    }
    [[nodiscard]] double priceOf(const GraphCost& cost) const {
        return perInstruction * static_cast<double>(cost.instructions) +
               perFlashByte * static_cast<double>(cost.addedFlash);
    }
    [[nodiscard]] double scoreOf(const GraphCost& cost, std::int64_t head) const {
        return static_cast<double>(std::max(cost.arenaWith(head), goodEnough)) + priceOf(cost);
    }
    [[nodiscard]] double scoreOf(const Tiling& tiling) const { return scoreOf(tiling.cost, tiling.head); }
};

struct AnnealingRun {
    std::int64_t work = 0;  ///< In the workbench's units.
    /// How much worse a change may typically be at the start, as a share of the head.
    double heat = 0;
    /// Is shown each tiling that is accepted.
    std::function<void(const Tiling&)> onTiling;
    std::function<bool()> goesOn;
};

/// Improves a tiling by small random changes, with the packer in the loop. Gives the best that it has seen.
Tiling anneal(Workbench& bench, Tiling start, const Objective& objective, const AnnealingRun& run);

}  // namespace arenascope::tiling
