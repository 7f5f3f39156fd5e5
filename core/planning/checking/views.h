#pragma once

#include "core/planning/plan.h"

// A slice of whole rows may lie inside its input, and a strip may lie at its place in the concatenation that
// joins it. The step then copies each byte onto itself, so the two buffers share those bytes safely in any
// order of work. We call such a buffer a view of the other.
namespace arenascope {

/// Fills Buffer::copies for the steps that copy whole blocks. Without a model the parts that the buffers have
/// already are kept, as far as the steps bear them out.
void markCopies(Schedule& schedule);

/// The part of `buffer` lies on its source, so copying it changes no byte.
bool liesInPlace(const Plan& plan, BufferId buffer, const CopiedPart& part);

/// The buffers whose bytes `buffer` takes over where they lie.
std::vector<BufferId> viewedBuffers(const Plan& plan, BufferId buffer);

/// Offsets in an arena; `end` is excluded.
struct ByteRange {
    Bytes begin;
    Bytes end;
};

/// Where making the buffer changes its arena: all of the buffer, but for the parts that lie in place.
std::vector<ByteRange> changedRanges(const Plan& plan, BufferId buffer);

/// For an arena with views or shared loop values, the bytes that its live buffers cover in each step. Nothing
/// for any other arena.
std::optional<IndexedVector<StepIndex, Bytes>> coveredBytes(const Plan& plan, ArenaIndex arena);

/// The same for one step, by buffer: shared bytes go to the buffer that starts lowest. It lists the live
/// buffers of the arenas with views.
std::map<BufferId, Bytes> bytesCountedOnce(const Plan& plan, StepIndex step);

}  // namespace arenascope
