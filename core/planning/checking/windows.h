#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// Bytes of an arena that change their place before a step.
struct Move {
    Bytes from;
    Bytes to;
    Bytes size;
};

/// The windows that take over from another in each step, by the rising offset of that other.
IndexedVector<StepIndex, std::vector<BufferId>> windowsTakingOver(const Plan& plan);

/// The bytes that a window gets from the one before it. It moves nothing if `from` and `to` are the same.
Move moveInto(const Plan& plan, BufferId window);

/// The moves for one step's windows, in an order in which none overwrites what a later one reads. Neighbours
/// that go the same way are one move.
std::vector<Move> movesOf(const Plan& plan, const std::vector<BufferId>& windows);

/// The buffer that holds the same tensor's window in that step; the buffer itself if there is none.
BufferId windowAt(const Schedule& schedule, BufferId buffer, StepIndex step);

/// The rows of which a window holds any bytes.
Range rowsHeldBy(const Buffer& window);

}  // namespace arenascope
