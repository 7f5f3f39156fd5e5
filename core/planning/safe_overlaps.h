#pragma once

#include "core/planning/lifetimes.h"

namespace arenascope {

struct OverlapRules;

/// Fills Buffer::safeOverlaps wherever an input dies in a step whose kernel, by the given rules, lets
/// the output grow into it. Only a model tells the distances, so without one those that the buffers have are
/// kept.
void markSafeOverlaps(Schedule& schedule, const Lifetimes& lifetimes, const OverlapRules& kernels);

}  // namespace arenascope
