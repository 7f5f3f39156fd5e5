#pragma once

#include <string_view>

#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// What tells apart the planners that put one item after another into the lowest gap.
struct LowestGapPass {
    std::vector<ItemIndex> order;
    std::string_view turn;  ///< A sentence on why an item's turn has come.
    Bytes header;
    bool useOverlaps = false;
};

/// Fixes the pinned items, then gives each of the others the lowest offset that is free for all its life.
Placement placeInLowestGaps(const Problem& problem, const Timeline& timeline, const LowestGapPass& pass,
                            const Observer& observer);

/// The same in the order of the claims, and without overlaps.
Placement placeAsClaimed(const Problem& problem, Bytes header, std::string_view turn,
                         const Observer& observer);

/// Items of equal size keep their order.
std::vector<ItemIndex> largestFirst(const Problem& problem, std::vector<ItemIndex> items);

}  // namespace arenascope::planners
