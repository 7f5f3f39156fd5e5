#pragma once

#include "core/planning/planners/lifetime_tree.h"

namespace arenascope::planners {

/// The items that the skyline has still to place. It finds the one of highest priority whose life lies within
/// a stretch of time.
///
/// In most stretches only a few items start, and reading through them is quicker than asking a tree. The tree
/// is kept for the long stretches.
class UnplacedItems {
public:
    explicit UnplacedItems(const Timeline& timeline);

    /// Puts all items back in; `order` has the highest priority first.
    void refill(const std::vector<ItemIndex>& order);

    /// Takes the item out, and gives its position among the timeline's claims. Nothing if none is left that
    /// lies within `stretch`.
    std::optional<std::int32_t> takeBestWithin(Lifetime stretch);

private:
    [[nodiscard]] Rank readThrough(std::int32_t first, std::int32_t past, Moment lastAllowed) const;

    struct Entry {
        Moment last = 0;
        Rank rank = noRank;  ///< `noRank` once it is taken.
    };

    std::vector<Entry> entries_;  ///< In the order of the claims, and so of the first moments.
    std::vector<std::int32_t> firstStartingFrom_;  ///< For each moment, a position in `entries_`.
    IndexedVector<ItemIndex, std::int32_t> positions_;
    std::vector<std::int32_t> positionsByRank_;
    LifetimeTree tree_;
};

}  // namespace arenascope::planners
