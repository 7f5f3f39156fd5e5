#pragma once

#include "core/planning/checking/lifetimes.h"

namespace arenascope {

/// Marks an overlap wherever an input dies in a step whose kernel, on the schedule's device, lets
/// the output grow into it. Only a model tells the distances, so without one those that the buffers have are
/// kept.
void markSafeOverlaps(Schedule& schedule, const Lifetimes& lifetimes);

}  // namespace arenascope
