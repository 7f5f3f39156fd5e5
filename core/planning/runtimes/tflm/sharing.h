#pragma once

#include "core/planning/plan.h"
#include "core/planning/runtimes/shared_arena.h"
#include "core/planning/runtimes/tflm/model_needs.h"

namespace arenascope::tflm {

/// The models use one MicroAllocator, and call AllocateTensors in this order. All plans must be for one
/// device.
SharedArena shareArena(std::span<const PlanPtr> plans);

/// One model's two buffers, for a head of any size. A measured tail is that of an arena in one piece.
std::optional<SplitSizes> splitSizesOf(const ModelNeeds& needs, std::optional<Bytes> measuredTail);

}  // namespace arenascope::tflm
