#pragma once

#include "core/planning/planners/range_set.h"
#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// Which addresses are taken at which moments, without a record of who takes them.
///
/// A stretch of time meets the ranges that are alive at its first moment, and those that start during it.
/// Both kinds are kept in a binary tree over the moments, and ranges that touch are merged. A query therefore
/// reads a few short lists, however many items are alive.
class TakenAddresses {
public:
    using Lists = std::vector<RangeSet::Cursor>;

    explicit TakenAddresses(const Timeline& timeline);

    void add(Lifetime lifetime, Bytes begin, Bytes end);

    /// Adds the lists that together hold all addresses that are taken at some moment of `life`.
    void collect(Lifetime lifetime, Lists& lists) const;

private:
    struct Node {
        RangeSet alive;     ///< Of items that live through all the node's moments.
        RangeSet starting;  ///< Of items that start in one of them.
    };

    std::vector<Node> nodes_;
    /// In training, most items are alive at one and the same moment. Their ranges would not merge if they
    /// were only spread over the tree, so they are also kept in one list.
    Moment busiest_ = 0;
    RangeSet aliveAtBusiest_;
};

/// The lowest aligned address from `from` on at which `item` touches none of the lists. Moves the lists on to
/// that address, and adds to `work`.
Bytes nextFreeAddress(TakenAddresses::Lists& lists, Bytes from, const Item& item, Work& work);

}  // namespace arenascope::planners
