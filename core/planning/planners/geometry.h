#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

using ItemOffsets = IndexedVector<ItemIndex, Bytes>;

/// How far above the start of `lower` the item `upper` may start: the size of `lower`, or less if it may
/// overlap.
Bytes clearance(const Problem& problem, ItemIndex lower, ItemIndex upper);

/// The largest number of bytes that divides the offset of every item that is not pinned.
Bytes commonAlignment(const Problem& problem);

/// The highest end of any item.
Bytes heightOf(const Problem& problem, const ItemOffsets& offsets);

}  // namespace arenascope::planners
