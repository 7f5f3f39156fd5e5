#include "core/planning/planners/heap.h"

#include "core/planning/planners/lowest_gap.h"

namespace arenascope::planners {

Placement placeHeap(const Problem& problem, const Observer& observer) {
    if (!problem.mallocOffsets.empty()) {
        for (const auto& [kind, item] : problem.events) {
            if (observer && kind == Event<ItemIndex>::Claim) {
                observer({item,
                          problem.mallocOffsets[item],
                          {},
                          "The device's malloc puts it here, among the holes that earlier runs have left."});
            }
        }
        return {.offsets = problem.mallocOffsets};
    }
    return placeAsClaimed(problem, problem.blockHeader,
                          "It is allocated next, and needs room for its block header too.", observer);
}

}  // namespace arenascope::planners
