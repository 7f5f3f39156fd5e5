#include "core/planning/planners/first_fit.h"

#include "core/planning/planners/live_ranges.h"
#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {
namespace {

/// The problem as onert sees it. It keeps its live blocks by offset, and a claim of no bytes takes over the
/// entry of offset 0, which is as if the block there had been released.
Problem withDisplacedReleased(const Problem& problem) {
    Problem seen = problem;
    seen.events.clear();
    LiveRanges live(problem.items.size());
    IndexedVector<ItemIndex, bool> inTable(problem.items.size());
    ItemIndex lastAtBottom;
    const auto release = [&](ItemIndex index) {
        if (index.valid() && inTable[index]) {
            inTable[index] = false;
            live.remove(index);
            seen.events.push_back({Event<ItemIndex>::Release, index});
        }
    };
    for (const auto& [kind, index] : problem.events) {
        const Item& item = problem.items[index];
        if (kind == Event<ItemIndex>::Release) {
            release(index);
            continue;
        }
        seen.events.push_back({kind, index});
        if (item.size == 0_B) {
            release(lastAtBottom);
            continue;
        }
        const Bytes offset = live.lowestGap(0_B, item);
        live.add(index, offset, offset + item.size);
        inTable[index] = true;
        if (offset == 0_B) {
            lastAtBottom = index;
        }
    }
    return seen;
}

}  // namespace

Placement placeFirstFit(const Problem& problem, const Observer& observer) {
    constexpr std::string_view turn = "It is claimed next.";
    return problem.emptyClaimsDisplace ? placeAsClaimed(withDisplacedReleased(problem), 0_B, turn, observer)
                                       : placeAsClaimed(problem, 0_B, turn, observer);
}

}  // namespace arenascope::planners
