#pragma once

#include "core/planning/runtimes/refusals.h"
#include "core/planning/runtimes/schedule_builder.h"

/// What TFLite Micro's reference kernels ask of the arena, and what they refuse.
namespace arenascope::tflm {

/// In the order of the requests.
std::vector<ScratchRequest> scratchOf(const Operands& operands);

/// An estimate of the options and kernel data that the operator keeps in the persistent tail.
Bytes persistentDataOf(const Operands& operands);

Objection objectionTo(const Operands& operands);

}  // namespace arenascope::tflm
