#pragma once

#include "core/planning/planners/timeline.h"

namespace arenascope::planners {

/// How many bytes the items take from the arena, wherever they lie. Sizes count with the padding that the
/// common alignment forces, and without what an allowed overlap can save at best.
struct Load {
    struct Share {
        Bytes padded;
        Bytes saved;  ///< The bytes that it can share with inputs that it may overlap.
        Lifetime savedDuring{0, -1};
        double tightness = 0;  ///< The highest total during its lifetime, as a part of the lower bound.
    };

    Load(const Problem& problem, const Timeline& timeline);

    IndexedVector<ItemIndex, Share> shares;
    std::vector<Bytes> total;  ///< For each moment.
    /// For each moment, the largest padding of any live item. The padding of the topmost item need not lie
    /// inside the arena, so the bound leaves this out.
    std::vector<Bytes> sparePadding;
    Bytes lowerBound;  ///< No placement is smaller.
};

}  // namespace arenascope::planners
