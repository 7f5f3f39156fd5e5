#pragma once

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/lifetime_tree.h"

namespace arenascope::planners {

/// Fills the arena from the bottom up. The tops of the placed items form a skyline over time. Its lowest
/// level stretch gets the item of highest priority whose life lies within it; if there is none, the stretch
/// is given up as far as its lower neighbour. It knows nothing of pins and overlaps.
class Skyline {
public:
    Skyline(const Problem& problem, const Timeline& timeline);

    /// `order` has the highest priority first.
    ItemOffsets place(const std::vector<ItemIndex>& order, const Observer& observer);

private:
    const Problem& problem_;
    const Timeline& timeline_;
    LifetimeTree unplaced_;
};

}  // namespace arenascope::planners
