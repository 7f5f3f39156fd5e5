#pragma once

#include <map>

#include "core/planning/plan.h"

namespace arenascope {

/// For an arena with views or shared loop values, the bytes that its live buffers cover in each step. Nothing
/// for any other arena.
std::optional<IndexedVector<StepIndex, Bytes>> coveredBytes(const Plan& plan, ArenaIndex arena);

/// The same for one step, by buffer: shared bytes go to the buffer that starts lowest. It lists the live
/// buffers of the arenas with views.
std::map<BufferId, Bytes> bytesCountedOnce(const Plan& plan, StepIndex step);

}  // namespace arenascope
