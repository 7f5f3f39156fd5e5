#pragma once

#include <algorithm>

#include "core/planning/problem.h"

namespace arenascope::planners {

using ItemOffsets = IndexedVector<ItemIndex, Bytes>;

/// Higher than any real height, and yet far enough from overflow that a size can be added to it.
constexpr Bytes unboundedHeight{std::int64_t{3} << 61};

/// How far above the start of `lower` the item `upper` may start: the size of `lower`, or less if it may
/// overlap.
Bytes clearance(const Problem& problem, ItemIndex lower, ItemIndex upper);

/// The largest number of bytes that divides the offset of every item that is not pinned.
Bytes commonAlignment(const Problem& problem);

/// `part` divided by `whole`. A `whole` of zero counts as one byte.
inline double partOf(Bytes part, Bytes whole) {
    return static_cast<double>(part.value) / static_cast<double>(std::max(whole, 1_B).value);
}

bool hasPins(const Problem& problem);

/// For each item, whether it may overlap another, or another may overlap it.
IndexedVector<ItemIndex, bool> takesPartInOverlap(const Problem& problem);

/// The highest end of any item.
Bytes heightOf(const Problem& problem, const ItemOffsets& offsets);

}  // namespace arenascope::planners
