#pragma once

#include "core/planning/problem.h"

namespace arenascope::planners {

/// If so, pinned items may lie in each other's gaps, which the other planners would take for a collision.
bool pinsAnItemWithGaps(const Problem& problem);

/// For a problem with stays. No placement is smaller: the most bytes that are held at one time, or the
/// largest item.
Bytes lowerBoundWithGaps(const Problem& problem);

/// `optimal` for a problem with ties or stays. The usual search, for which each cluster is a solid block,
/// gives the placement to beat. Then the cluster packer tries to use the room that the blocks leave empty.
///
/// As in MiniMalloc, one of two items lies above the other for as long as both hold bytes. Where so many
/// lifetimes overlap that their pairs cannot be listed, that room stays unused.
Placement placeSharing(const Problem& problem, const std::stop_token& stop);

}  // namespace arenascope::planners
