#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// A small device's malloc, whose free list is kept by address. A block is a header, then the aligned
/// payload; the offset is the payload's. A claim splits the first free block that is large enough, or else
/// grows the heap. A release joins its block to free neighbours. So the free blocks are just the gaps between
/// the live ones. Where the problem has the offsets of a real malloc, those are taken.
Placement placeHeap(const Problem& problem, const Observer& observer);

}  // namespace arenascope::planners
