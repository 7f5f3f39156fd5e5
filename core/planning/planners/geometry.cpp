#include "core/planning/planners/geometry.h"

#include <algorithm>
#include <numeric>

namespace arenascope::planners {

Bytes clearance(const Problem& problem, ItemIndex lower, ItemIndex upper) {
    Bytes distance = problem.items[lower].size;
    for (const SafeOverlap& overlap : problem.items[lower].overlaps) {
        if (overlap.input == upper) {
            distance = std::min(distance, overlap.distance);
        }
    }
    return distance;
}

Bytes commonAlignment(const Problem& problem) {
    std::int64_t common = 0;
    for (const Item& item : problem.items) {
        common = item.pinned ? common : std::gcd(common, item.alignment.value);
    }
    return std::max(Bytes(common), 1_B);
}

bool hasPins(const Problem& problem) {
    return std::ranges::any_of(problem.items, [](const Item& item) { return item.pinned.has_value(); });
}

IndexedVector<ItemIndex, bool> takesPartInOverlap(const Problem& problem) {
    IndexedVector<ItemIndex, bool> takesPart(problem.items.size());
    for (const ItemIndex index : problem.items.indexes()) {
        for (const SafeOverlap& overlap : problem.items[index].overlaps) {
            takesPart[index] = true;
            takesPart[overlap.input] = true;
        }
    }
    return takesPart;
}

Bytes heightOf(const Problem& problem, const ItemOffsets& offsets) {
    Bytes height;
    for (const ItemIndex index : problem.items.indexes()) {
        height = std::max(height, offsets[index] + problem.items[index].size);
    }
    return height;
}

}  // namespace arenascope::planners
