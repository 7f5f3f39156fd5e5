#pragma once

#include "app/document/timeline_scene.h"
#include "core/execution/execution.h"

namespace arenascope {

/// Neighbouring bytes of an arena that are in one state after a step.
struct MemoryRange {
    enum State : std::int8_t {
        Free,
        Stale,  ///< Free, but `buffer` has left its values there.
        Waiting,
        Read,
        Written,
        Contested,  ///< `buffer` and `rival` both claim it.
    };
    Bytes begin;
    Bytes end;
    State state = Free;
    BufferId buffer;
    BufferId rival;
};

/// The whole arena from its start, without gaps. `written` is Execution::writtenRanges, or empty without a
/// run.
std::vector<MemoryRange> memoryRangesOf(const TimelineScene& scene, ArenaIndex arena, StepIndex step,
                                        const std::vector<WrittenRange>& written);

}  // namespace arenascope
