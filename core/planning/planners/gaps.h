#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// A stretch of time, without `upper`, in which an item holds its bytes from `first` up to `past`.
struct Stay {
    std::int64_t lower = 0;
    std::int64_t upper = 0;
    Bytes first;
    Bytes past;
    bool whole = false;  ///< It is the item's whole lifetime.
};

/// For each item, in the order of time and without overlap. An item with gaps in its lifetime has several,
/// and keeps one offset through them all.
using Stays = IndexedVector<ItemIndex, std::vector<Stay>>;

/// If so, pinned items may lie in each other's gaps, which the other planners would take for a collision.
bool pinsAnItemWithGaps(const Problem& problem, const Stays& stays);

/// No placement is smaller: the most bytes that are held at one time, or the largest item.
Bytes lowerBoundWithGaps(const Problem& problem, const Stays& stays);

/// Places the items one by one, each as low as it fits, and then repeats that with the items that stuck out
/// moved forward. The usual search, which ignores the gaps, gives the placement to beat.
///
/// As in MiniMalloc, one of two items lies above the other for as long as both hold bytes. Where so many
/// lifetimes overlap that their pairs cannot be listed, the gaps stay unused.
Placement placeWithGaps(const Problem& problem, const Stays& stays, const std::stop_token& stop);

}  // namespace arenascope::planners
