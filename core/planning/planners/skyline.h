#pragma once

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/taken_addresses.h"
#include "core/planning/planners/unplaced_items.h"

namespace arenascope::planners {

/// Fills the arena from the bottom up. The tops of the placed items form a skyline over time. A valley in it
/// gets the item of highest priority whose life lies within the valley; if there is none, the valley is given
/// up as far as its lower neighbour. It does not use overlaps.
class Skyline {
public:
    enum class Pins : std::int8_t {
        AreTheGround,  ///< It starts on top of the pinned items, and gives up all room beneath them.
        AreInTheWay,   ///< It starts at the bottom, and an item that would hit a pinned one goes above it.
    };

    Skyline(const Problem& problem, const Timeline& timeline, Pins pins);

    /// `order` has the highest priority first.
    ItemOffsets place(const std::vector<ItemIndex>& order, const Observer& observer);

private:
    /// What a pass reads of an item. Items that are near in time are near in this list, and so in the cache.
    struct Claim {
        Lifetime lifetime;
        Bytes size;  ///< 0 for a pinned item, which does not lift the skyline.
        Bytes alignment;
    };

    [[nodiscard]] Bytes lowestOffset(const Claim& claim, Bytes floor) const;

    const Problem& problem_;
    const Timeline& timeline_;
    Bytes grain_;
    std::vector<Claim> claims_;
    std::vector<Bytes> ground_;  ///< For each moment.
    std::optional<TakenAddresses> pinned_;
    UnplacedItems unplaced_;
};

}  // namespace arenascope::planners
