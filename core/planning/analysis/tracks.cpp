#include "core/planning/analysis/tracks.h"

#include <algorithm>

namespace arenascope {

namespace {

/// More would leave each of them too little room.
constexpr std::ptrdiff_t mostOpenTracks = 4;

void openLargest(std::vector<Track>& tracks) {
    std::vector<Track*> changing;
    for (Track& track : tracks) {
        track.startsOpen = track.kind == Track::RunTime || track.kind == Track::Blocks;
        if (track.kind == Track::Changing) {
            changing.push_back(&track);
        }
    }
    if (changing.empty() && !tracks.empty() && tracks.front().arena.valid()) {
        tracks.front().kind = Track::Changing;
        changing.push_back(&tracks.front());
    }
    std::ranges::stable_sort(changing, std::greater{}, [](const Track* track) { return track->part.bytes; });
    for (Track* track : std::span(changing).first(std::min(std::ssize(changing), mostOpenTracks))) {
        track->startsOpen = true;
    }
}

}  // namespace

std::vector<Track> tracksOf(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    IndexedVector<ArenaIndex, bool> changes(plan.arenas.size());
    bool hasRunTimeSizes = false;
    for (const Buffer& buffer : schedule.buffers) {
        hasRunTimeSizes = hasRunTimeSizes || buffer.storage == Storage::Dynamic;
        if (buffer.arena.valid() && buffer.first.valid() &&
            (buffer.first > StepIndex(0) || buffer.last + 1 < schedule.steps.nextIndex())) {
            changes[buffer.arena] = true;
        }
    }
    std::vector<Track> tracks;
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        if (const Bytes bytes = plan.arenas[arena].bytes; bytes > 0_B) {
            tracks.push_back(
                {changes[arena] ? Track::Changing : Track::Steady,
                 arena,
                 {.name = arenaTitle(plan, arena), .bytes = bytes, .exact = schedule.arenas[arena].exact}});
        }
    }
    const bool hasOneArena = tracks.size() == 1;
    if (const auto room = roomForTracks(plan); room && hasOneArena) {
        const Bytes left = *room - (plan.requiredBytes - plan.totalBytes);
        tracks.front().room =
            left > 0_B && left < plan.totalBytes * 3 / 2 ? std::optional(left) : std::nullopt;
    }
    if (hasRunTimeSizes) {
        tracks.push_back({.kind = Track::RunTime, .part = {.name = "sized at run time"}});
    }
    for (UnplannedPart& part : unplannedParts(plan)) {
        const Track::Kind kind = part.buffers.empty() ? Track::Outside : Track::Blocks;
        tracks.push_back({.kind = kind, .part = std::move(part)});
    }
    openLargest(tracks);
    std::ranges::stable_sort(tracks, {}, &Track::kind);
    return tracks;
}

std::optional<Bytes> roomForTracks(const Plan& plan) {
    const auto& verdict = plan.verdict;
    return verdict && verdict->ram && verdict->banks.size() <= 1 && verdict->available > 0_B
               ? std::optional(verdict->available)
               : std::nullopt;
}

}  // namespace arenascope
