#pragma once

#include <string_view>

#include "core/planning/planners/effort.h"
#include "core/planning/planners/geometry.h"
#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// Several planners put one item after another into the lowest gap. They differ only in these settings.
struct LowestGapPass {
    std::vector<ItemIndex> order;
    std::string_view turn;  ///< A sentence on why an item's turn has come.
    Bytes header;
    bool useOverlaps = false;
};

/// Fixes the pinned items, then gives each of the others the lowest offset that is free for all its lifetime.
Placement placeInLowestGaps(const Problem& problem, const Timeline& timeline, const LowestGapPass& pass,
                            const Observer& observer);

/// Is told now and then how many items have their offsets.
using OnItemsPlaced = std::function<void(std::size_t)>;

/// The same, but it gives nothing if the effort ends first. A small problem is always finished.
std::optional<ItemOffsets> tryLowestGaps(const Problem& problem, const Timeline& timeline,
                                         const LowestGapPass& pass, const Effort& effort,
                                         const OnItemsPlaced& onItemsPlaced = {});

/// Takes the items in the order of their claims, and uses no overlaps.
Placement placeAsClaimed(const Problem& problem, Bytes header, std::string_view turn,
                         const Observer& observer);

/// Items of equal size keep their order.
std::vector<ItemIndex> largestFirst(const Problem& problem, std::vector<ItemIndex> items);

}  // namespace arenascope::planners
