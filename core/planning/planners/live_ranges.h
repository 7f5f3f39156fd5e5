#pragma once

#include <random>

#include "core/planning/problem.h"

namespace arenascope::planners {

/// The addresses that the live items take, for planners that go through the events in their order.
///
/// It is a treap by address. Each node knows the widest gap beneath it, so a search skips whole stretches of
/// small holes, of which a long-lived heap has many.
class LiveRanges {
public:
    explicit LiveRanges(std::size_t items) : nodes_(items) {}

    /// Ranges may overlap at their edges, but none may start with another or lie within it.
    void add(ItemIndex item, Bytes begin, Bytes end);
    void remove(ItemIndex item);

    /// The lowest aligned address from `from` on at which `item` touches no range.
    [[nodiscard]] Bytes lowestGap(Bytes from, const Item& item) const;

private:
    struct Node {
        Bytes begin;
        Bytes end;
        Bytes lowest;  ///< With `highest` and `widestGap`, of this range and all beneath.
        Bytes highest;
        Bytes widestGap;
        ItemIndex left;
        ItemIndex right;
        std::mt19937::result_type priority = 0;
    };

    /// The ranges that begin below `address`, and the others.
    std::pair<ItemIndex, ItemIndex> split(ItemIndex tree, Bytes address);
    ItemIndex join(ItemIndex lower, ItemIndex upper);
    ItemIndex recount(ItemIndex tree);

    /// Moves `offset` up to a gap before one of the tree's ranges; false if it had to pass them all.
    bool findGap(ItemIndex tree, Bytes& offset, const Item& item) const;

    IndexedVector<ItemIndex, Node> nodes_;
    ItemIndex root_;
    std::mt19937 priorities_{1};
};

}  // namespace arenascope::planners
