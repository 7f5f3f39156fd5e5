#pragma once

#include "core/planning/plan.h"

// The HTML figures of handouts and answer keys.

namespace arenascope {

/// The arena's timeline, as a picture.
std::string arenaFigure(const PlanPtr& plan, bool marksPeakAndBound);

/// A row for each buffer with its size, and a column for each step. It gives no sums and no offsets, so it
/// answers no question. A plan that is too large for that gets the timeline.
/// Of a large plan it shows the activations, and `selected`.
std::string lifetimesFigure(const PlanPtr& plan, BufferId selected);

/// An empty grid of steps and addresses, in which to draw a packing of the plan's size.
std::string packingGrid(const Plan& goal);

}  // namespace arenascope
