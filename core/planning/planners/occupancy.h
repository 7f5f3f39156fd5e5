#pragma once

#include <map>

#include "core/planning/planners/range_set.h"
#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// Which addresses are taken when, and so the lowest gap for one more item.
///
/// An item meets those that are alive at its first moment, and those that start during its life. Both kinds
/// are kept in a binary tree over the moments, as merged address ranges, so a query reads a few short lists
/// however many items are alive. Merging forgets who lies where; items that may overlap, and all items if
/// blockers are to be named, are therefore kept one by one.
class Occupancy {
public:
    struct Rules {
        Bytes header;  ///< Kept free in front of each item.
        bool useOverlaps = false;
        bool nameBlockers = false;
    };

    struct Gap {
        Bytes offset;
        std::vector<Decision::RejectedGap> rejected;  ///< The first few, if blockers are named.
    };

    Occupancy(const Problem& problem, const Timeline& timeline, Rules rules);

    [[nodiscard]] Gap lowestGap(ItemIndex index) const;
    void occupy(ItemIndex index, Bytes offset);

private:
    struct Placed {
        ItemIndex item;
        Bytes offset;
    };

    /// An offset strictly between `above` and `below` collides with `item`.
    struct Blocker {
        Bytes above;
        Bytes below;
        ItemIndex item;
    };

    struct Node {
        RangeSet alive;     ///< Of items that live through all the node's moments.
        RangeSet starting;  ///< Of items that start in one of them.
        std::vector<Placed> aliveByName;
    };

    [[nodiscard]] std::vector<const RangeSet*> rangesDuring(Lifetime life) const;
    [[nodiscard]] std::vector<Blocker> blockersOf(ItemIndex index) const;
    [[nodiscard]] Bytes distanceBetween(ItemIndex lower, ItemIndex upper) const;

    const Problem& problem_;
    const Timeline& timeline_;
    Rules rules_;
    Bytes grain_;
    IndexedVector<ItemIndex, bool> keptByName_;
    std::vector<Node> nodes_;
    std::multimap<Moment, Placed> startingByName_;
    /// In training most items live through one moment. Spread over the tree they would not merge; here they
    /// do.
    Moment busiest_ = 0;
    RangeSet aliveAtBusiest_;
};

}  // namespace arenascope::planners
