#pragma once

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

/// The offsets that `place` gives with a planner other than `optimal`; nothing if the effort ends first.
/// These planners have no partial answer, and on a very crowded problem some of them take minutes.
std::optional<ItemOffsets> tryToPlace(Planner planner, const Problem& problem, const Timeline& timeline,
                                      const Effort& effort, const OnItemsPlaced& onItemsPlaced = {});

}  // namespace arenascope::planners
