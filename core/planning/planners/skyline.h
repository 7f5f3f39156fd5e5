#pragma once

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/lifetime_tree.h"

namespace arenascope::planners {

/// Fills the arena from the bottom up. The tops of the placed items form a skyline over time. A valley in it
/// gets the item of highest priority whose life lies within the valley; if there is none, the valley is given
/// up as far as its lower neighbour. It knows nothing of overlaps, and gives up all room beneath a pinned
/// item.
class Skyline {
public:
    Skyline(const Problem& problem, const Timeline& timeline);

    /// `order` has the highest priority first.
    ItemOffsets place(const std::vector<ItemIndex>& order, const Observer& observer);

private:
    const Problem& problem_;
    const Timeline& timeline_;
    Bytes grain_;
    std::vector<Bytes> ground_;  ///< For each moment, the top of the pinned items.
    LifetimeTree unplaced_;
};

}  // namespace arenascope::planners
