#pragma once

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// A stretch of a placed problem, as a problem of its own. Some items are free, and those around them are
/// pinned where they lie, so any placement of the excerpt fits back into the whole.
class Excerpt {
public:
    enum class Shape : std::int8_t {
        Band,  ///< All items that live within the stretch are free.
        /// The items that meet the stretch are free, and so is all that lies on them. No pinned item is then
        /// above a free one, which is what the skyline needs.
        Funnel,
    };

    Excerpt(const Problem& whole, const Timeline& timeline, const ItemOffsets& offsets, Lifetime stretch,
            Shape shape);

    void copyBack(const ItemOffsets& own, ItemOffsets& whole) const;

    Problem problem;

private:
    IndexedVector<ItemIndex, ItemIndex> originals_;  ///< In ascending order.
};

}  // namespace arenascope::planners
