#pragma once

#include "core/planning/schedule.h"

namespace arenascope::tflm {

/// Adds what TFLite Micro needs besides the head of its arena: the persistent tail,
/// the space for starting up, and resource variables. The head must be complete.
void addTail(Schedule& schedule);

}  // namespace arenascope::tflm
