#include "core/planning/planners/bump.h"

#include <algorithm>

namespace arenascope::planners {

Placement placeBump(const Problem& problem, const Observer& observer) {
    Bytes top;
    for (const Item& item : problem.items) {
        top = std::max(top, item.pinned ? *item.pinned + item.size : 0_B);
    }
    Placement placement;
    placement.offsets.resize(problem.items.size());
    for (const auto& [kind, index] : problem.events) {
        if (kind == Event<ItemIndex>::Release) {
            continue;
        }
        const Item& item = problem.items[index];
        const Bytes offset = item.pinned.value_or(alignUp(top, item.alignment));
        placement.offsets[index] = offset;
        top = std::max(top, offset + item.size);
        if (observer) {
            observer({index,
                      offset,
                      {},
                      item.pinned ? "It is pinned here."
                                  : "Its lifetime starts next, and it goes on top of all earlier buffers."});
        }
    }
    return placement;
}

}  // namespace arenascope::planners
