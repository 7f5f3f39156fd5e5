#include "core/planning/planners/lowest_gap.h"

#include "core/planning/planners/occupancy.h"

namespace arenascope::planners {
namespace {

std::string gapReason(std::string_view turn, const Occupancy::Gap& gap) {
    return fmt::format("{} {}", turn,
                       gap.rejected.empty()
                           ? "The bottom of the arena is free for all its life."
                           : "This is the lowest gap that is large enough for all its life.");
}

}  // namespace

Placement placeInLowestGaps(const Problem& problem, const Timeline& timeline, const LowestGapPass& pass,
                            const Observer& observer) {
    const bool hasPins =
        std::ranges::any_of(problem.items, [](const Item& item) { return item.pinned.has_value(); });
    Occupancy occupancy(problem, timeline,
                        {.header = pass.header,
                         .useOverlaps = pass.useOverlaps,
                         .nameBlockers = static_cast<bool>(observer),
                         .inClaimOrder = !hasPins && pass.order == timeline.claims});
    Placement placement;
    placement.offsets.resize(problem.items.size());
    for (const ItemIndex index : pass.order) {
        if (const std::optional<Bytes> pinned = problem.items[index].pinned) {
            placement.offsets[index] = *pinned;
            occupancy.occupy(index, *pinned);
            if (observer) {
                observer({index, *pinned, {}, "It is pinned here, and the others must go round it."});
            }
        }
    }
    for (const ItemIndex index : pass.order) {
        if (!problem.items[index].pinned) {
            const Occupancy::Gap gap = occupancy.lowestGap(index);
            placement.offsets[index] = gap.offset;
            occupancy.occupy(index, gap.offset);
            if (observer) {
                observer({index, gap.offset, gap.rejected, gapReason(pass.turn, gap)});
            }
        }
    }
    return placement;
}

std::vector<ItemIndex> largestFirst(const Problem& problem, std::vector<ItemIndex> items) {
    std::ranges::stable_sort(items, std::greater{},
                             [&](ItemIndex index) { return problem.items[index].size; });
    return items;
}

}  // namespace arenascope::planners
