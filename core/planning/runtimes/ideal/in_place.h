#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// Makes aliases of views, and of elementwise results and gradients whose source is needed no longer.
/// The buffers must have their lifetimes and their arenas.
void shareInPlace(Schedule& schedule);

}  // namespace arenascope
