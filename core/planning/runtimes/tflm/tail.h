#pragma once

#include "core/planning/runtimes/tflm/model_needs.h"

namespace arenascope::tflm {

/// What the arena needs besides its head: the tail, the room to start up, and the rounding of the whole. They
/// hold for a head of any size; `requiredBytesWith` adds them to one.
std::vector<OutsidePart> partsBesideHead(const ModelNeeds& needs, std::optional<Bytes> measuredTail = {});

}  // namespace arenascope::tflm
