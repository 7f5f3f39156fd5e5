#pragma once

#include <map>

#include "core/planning/checking/lifetimes.h"
#include "core/planning/plan.h"

namespace arenascope {

// How buffers share bytes; see Share. Two that are alive together collide only in bytes that the later one
// changes, and only if no share joins them.

/// Gives the buffers every share that the steps allow. The runtime has given the aliases already.
void markShares(Schedule& schedule, const Lifetimes& lifetimes);

/// The share that lets `buffer` write where `other` lies; null if there is none. A share with a buffer is one
/// with its aliases too, and all that hold one loop value are joined to each other.
const Share* shareJoining(const Plan& plan, BufferId buffer, BufferId other);

/// The two hold one loop value and are the same bytes, so a copy from one to the other moves nothing.
bool shareLoopValue(const Plan& plan, BufferId one, BufferId other);

/// The buffers on which it really lies by shares of that kind.
std::vector<BufferId> liesOn(const Plan& plan, BufferId buffer, Share::Kind kind);

/// Where making the buffer changes its arena: all of the buffer, but for its views that lie in place.
std::vector<ByteRange> changedRanges(const Plan& plan, BufferId buffer);

}  // namespace arenascope
