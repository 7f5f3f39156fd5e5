#include "core/planning/planners/lowest_gap.h"

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/live_ranges.h"
#include "core/planning/planners/occupancy.h"

namespace arenascope::planners {
namespace {

std::string gapReason(std::string_view turn, const Occupancy::Gap& gap) {
    return fmt::format("{} {}", turn,
                       gap.rejected.empty()
                           ? "The bottom of the arena is free for its whole lifetime."
                           : "This is the lowest gap that is large enough for its whole lifetime.");
}

/// Without pins, a claim can only meet what is alive at that time.
Placement sweepEvents(const Problem& problem, Bytes header) {
    const Bytes grain = commonAlignment(problem);
    LiveRanges live(problem.items.size());
    Placement placement;
    placement.offsets.resize(problem.items.size());
    for (const auto& [kind, index] : problem.events) {
        const Item& item = problem.items[index];
        if (item.size + header == 0_B) {
            continue;
        }
        if (kind == Event<ItemIndex>::Release) {
            live.remove(index);
        } else {
            const Bytes offset = placement.offsets[index] = live.lowestGap(header, item);
            // The range includes the next item's header, and the padding that nobody can use.
            live.add(index, offset - header, alignUp(offset + item.size + header, grain));
        }
    }
    return placement;
}

/// After each item, `mayGoOn` is told the work that its gap took to find.
template <typename MayGoOn>
std::optional<ItemOffsets> fillLowestGaps(const Problem& problem, const Timeline& timeline,
                                          const LowestGapPass& pass, const Observer& observer,
                                          const MayGoOn& mayGoOn) {
    Occupancy occupancy(problem, timeline, {pass.header, pass.useOverlaps, static_cast<bool>(observer)});
    ItemOffsets offsets(problem.items.size());
    for (const ItemIndex index : pass.order) {
        if (const std::optional<Bytes> pinned = problem.items[index].pinned) {
            offsets[index] = *pinned;
            occupancy.occupy(index, *pinned);
            if (observer) {
                observer({index, *pinned, {}, "It is pinned here, and the others must go round it."});
            }
        }
    }
    for (const ItemIndex index : pass.order) {
        if (!problem.items[index].pinned) {
            const Occupancy::Gap gap = occupancy.lowestGap(index);
            offsets[index] = gap.offset;
            occupancy.occupy(index, gap.offset);
            if (observer) {
                observer({index, gap.offset, gap.rejected, gapReason(pass.turn, gap)});
            }
            if (!mayGoOn(gap.work)) {
                return std::nullopt;
            }
        }
    }
    return offsets;
}

}  // namespace

Placement placeInLowestGaps(const Problem& problem, const Timeline& timeline, const LowestGapPass& pass,
                            const Observer& observer) {
    return {*fillLowestGaps(problem, timeline, pass, observer, [](Work) { return true; }), 0_B};
}

std::optional<ItemOffsets> tryLowestGaps(const Problem& problem, const Timeline& timeline,
                                         const LowestGapPass& pass, const Effort& effort,
                                         const OnItemsPlaced& onItemsPlaced) {
    constexpr Work workBetweenChecks = 20'000'000;  // Some tens of milliseconds.
    constexpr Work workToOccupy = 800;
    Work spent = 0;
    Work nextCheck = workBetweenChecks;
    std::size_t placed = 0;
    return fillLowestGaps(problem, timeline, pass, {}, [&](Work work) {
        ++placed;
        spent += workToOccupy + work;
        if (spent < nextCheck) {
            return true;
        }
        nextCheck = spent + workBetweenChecks;
        if (onItemsPlaced) {
            onItemsPlaced(placed);
        }
        return effort.allows(spent);
    });
}

Placement placeAsClaimed(const Problem& problem, Bytes header, std::string_view turn,
                         const Observer& observer) {
    if (!observer && !hasPins(problem)) {
        return sweepEvents(problem, header);
    }
    const Timeline timeline(problem);
    return placeInLowestGaps(problem, timeline, {timeline.claims, turn, header}, observer);
}

std::vector<ItemIndex> largestFirst(const Problem& problem, std::vector<ItemIndex> items) {
    std::ranges::stable_sort(items, std::greater{},
                             [&](ItemIndex index) { return problem.items[index].size; });
    return items;
}

}  // namespace arenascope::planners
