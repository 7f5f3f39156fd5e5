#pragma once

#include "core/planning/lives.h"

namespace arenascope {

/// Fills Buffer::safeOverlaps wherever a forward kernel allows it and the input dies in that step. Without a
/// model the distances that the buffers have already stand in for the kernels', since only a model tells
/// them.
void markSafeOverlaps(Schedule& schedule, const Lives& lives);

}  // namespace arenascope
