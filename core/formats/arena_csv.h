#pragma once

#include "core/planning/plan.h"

// An arena as a problem for a planner of the user's own, and that planner's answer.

namespace arenascope {

constexpr std::string_view arenaCsvSuffix = ".minimalloc.csv";

/// The arenas that a planner fills. The others are empty, or repeat one of these.
std::vector<ArenaIndex> plannedArenas(const Schedule& schedule);

/// The planned arena of this name. An empty name will do if there is only one.
ArenaIndex plannedArenaNamed(const Schedule& schedule, std::string_view name);

/// MiniMalloc's CSV: `id,lower,upper,size,alignment`, and `offset` if the model pins a buffer. The ids are
/// those of the plan's buffers. A buffer is alive from `lower` up to, but without, `upper`; time 0 is before
/// the first step.
std::string arenaCsv(const Schedule& schedule, ArenaIndex arena);

/// Reads the columns `id` and `offset`, with a row for each row of `arenaCsv`, into `offsets`.
void readArenaOffsets(std::string_view text, const std::string& fileName, const Schedule& schedule,
                      ArenaIndex arena, IndexedVector<BufferId, Bytes>& offsets);

}  // namespace arenascope
