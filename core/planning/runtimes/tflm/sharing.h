#pragma once

#include "core/planning/plan.h"
#include "core/planning/shared_arena.h"

namespace arenascope::tflm {

/// The models use one MicroAllocator, and call AllocateTensors in this order. All plans must be for one
/// device.
SharedArena shareArena(std::span<const PlanPtr> plans);

}  // namespace arenascope::tflm
