#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/planning/analysis/parts.h"

namespace arenascope {

/// One row of the timeline, in the window, the pictures and the web page.
struct Track {
    enum Kind : std::int8_t {
        Changing,  ///< An arena whose buffers come and go.
        Blocks,    ///< A part outside the arenas whose buffers each have a block of their own.
        RunTime,   ///< The buffers that are sized at run time, and so lie in no arena.
        Steady,    ///< An arena that holds the same buffers in every step.
        Outside,   ///< A part that no planner places.
    };

    Kind kind = Changing;
    ArenaIndex arena;    ///< Invalid unless it is Changing or Steady.
    UnplannedPart part;  ///< For an arena, only its name and its bytes.
    bool startsOpen = false;
    /// Where the budget cuts it if the other tracks keep their sizes; only if that is worth drawing.
    std::optional<Bytes> room;

    [[nodiscard]] bool isSameInEveryStep() const { return kind == Steady || kind == Outside; }
};

/// In the order of their kinds. Their bytes add up to the plan's required bytes.
std::vector<Track> tracksOf(const Plan& plan);

/// What all tracks together may take; nothing without a budget, or if that is several banks.
std::optional<Bytes> roomForTracks(const Plan& plan);

}  // namespace arenascope
