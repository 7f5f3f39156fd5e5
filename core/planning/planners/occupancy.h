#pragma once

#include <map>

#include "core/planning/planners/taken_addresses.h"

namespace arenascope::planners {

/// Knows where the placed items lie, and so finds the lowest gap for one more.
///
/// Merged address ranges are quick to search, but they forget which item lies where. That matters only while
/// an item is alive together with one that it may overlap, which is at the start or the end of its lifetime.
/// So a lifetime is cut into a *middle*, for which merged ranges are enough, and up to two *edges*, for which
/// the item is listed by name. If blockers are to be named, the whole lifetime counts as an edge.
class Occupancy {
public:
    struct Rules {
        Bytes header;  ///< Kept free in front of each item.
        bool useOverlaps = false;
        bool nameBlockers = false;
    };

    struct Gap {
        Bytes offset;
        std::vector<RejectedGap<ItemIndex>> rejected;  ///< The first few, if blockers are named.
        Work work = 0;                                 ///< What it took to find it.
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

    void cutOffEdges();
    template <typename Visit>
    void forEdgesOf(ItemIndex index, const Visit& visit) const;
    void addBlockers(ItemIndex index, Lifetime edge, std::vector<Blocker>& blockers) const;
    [[nodiscard]] Bytes distanceBetween(ItemIndex lower, ItemIndex upper) const;

    const Problem& problem_;
    const Timeline& timeline_;
    Rules rules_;
    Bytes grain_;
    IndexedVector<ItemIndex, Lifetime> middles_;   ///< Of no length if the whole lifetime is an edge.
    std::optional<TakenAddresses> duringLives_;    ///< Absent if no item has a middle.
    std::optional<TakenAddresses> duringMiddles_;  ///< Present only if there are both middles and edges.
    std::vector<std::vector<Placed>> edgesAlive_;  ///< A tree over the moments.
    std::multimap<Moment, Placed> edgesByStart_;
};

}  // namespace arenascope::planners
