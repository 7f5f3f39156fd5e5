#include "tests/support/packing_problems.h"

#include <algorithm>
#include <fmt/format.h>

namespace arenascope::testing {
namespace {

using ConflictLists = IndexedVector<ItemIndex, std::vector<ItemIndex>>;

std::int32_t drawBelow(std::mt19937& random, std::int64_t limit) {
    return static_cast<std::int32_t>(random() % limit);
}

/// For each item, those that are alive when it is claimed.
ConflictLists earlierConflicts(const Problem& problem) {
    ConflictLists conflicts(problem.items.size());
    std::vector<ItemIndex> alive;
    for (const auto& [kind, index] : problem.events) {
        if (kind == Event<ItemIndex>::Claim) {
            conflicts[index] = alive;
            alive.push_back(index);
        } else {
            std::erase(alive, index);
        }
    }
    return conflicts;
}

bool liesSafelyBelow(const Problem& problem, const PackedOffsets& offsets, ItemIndex lower, ItemIndex upper) {
    const Bytes distance = offsets[upper] - offsets[lower];
    const Item& item = problem.items[lower];
    return item.size == 0_B || distance >= item.size ||
           std::ranges::any_of(item.overlaps, [&](const SafeOverlap& overlap) {
               return overlap.input == upper && distance >= overlap.distance;
           });
}

bool isWellPlaced(const Problem& problem, const PackedOffsets& offsets, ItemIndex index,
                  const ConflictLists& conflicts) {
    const Item& item = problem.items[index];
    const Bytes offset = offsets[index];
    const bool allowed =
        item.pinned ? offset == item.pinned : offset >= 0_B && offset.value % item.alignment.value == 0;
    return allowed && std::ranges::all_of(conflicts[index], [&](ItemIndex other) {
               return liesSafelyBelow(problem, offsets, index, other) ||
                      liesSafelyBelow(problem, offsets, other, index);
           });
}

bool fitsByTrial(const Problem& problem, const ConflictLists& conflicts, Bytes height, PackedOffsets& offsets,
                 std::size_t event) {
    if (event == problem.events.size()) {
        return true;
    }
    const auto [kind, index] = problem.events[event];
    if (kind == Event<ItemIndex>::Release) {
        return fitsByTrial(problem, conflicts, height, offsets, event + 1);
    }
    for (offsets[index] = 0_B; offsets[index] + problem.items[index].size <= height; offsets[index] += 1_B) {
        if (isWellPlaced(problem, offsets, index, conflicts) &&
            fitsByTrial(problem, conflicts, height, offsets, event + 1)) {
            return true;
        }
    }
    return false;
}

/// One pin above another, so that they cannot collide.
void pinSomeItems(std::mt19937& random, Problem& problem) {
    Bytes top;
    for (Item& item : problem.items) {
        if (drawBelow(random, 5) == 0) {
            item.pinned = top + Bytes(drawBelow(random, 3));
            top = *item.pinned + item.size;
        }
    }
}

void allowSomeOverlaps(std::mt19937& random, Problem& problem) {
    const ConflictLists conflicts = earlierConflicts(problem);
    for (const ItemIndex index : problem.items.indexes()) {
        Item& item = problem.items[index];
        for (const ItemIndex input : conflicts[index]) {
            if (drawBelow(random, std::ssize(conflicts[index]) + 1) == 0) {
                item.overlaps.push_back({input, Bytes(drawBelow(random, item.size.value + 1))});
            }
        }
    }
}

}  // namespace

Problem problemWith(const std::vector<TimedItem>& items) {
    Problem problem;
    std::vector<std::tuple<std::int32_t, bool, ItemIndex>> changes;
    changes.reserve(2 * items.size());
    for (const TimedItem& item : items) {
        const ItemIndex index = problem.items.add({Bytes(item.size), 1_B, {}, {}});
        changes.emplace_back(item.lower, true, index);
        changes.emplace_back(item.upper, false, index);
    }
    std::ranges::sort(changes);
    for (const auto& [time, starts, index] : changes) {
        problem.events.push_back({starts ? Event<ItemIndex>::Claim : Event<ItemIndex>::Release, index});
    }
    return problem;
}

Problem randomProblem(std::mt19937& random, const ProblemKind& kind) {
    std::vector<TimedItem> items(kind.items);
    for (TimedItem& item : items) {
        item.lower = drawBelow(random, kind.duration);
        item.upper = item.lower + 1 + drawBelow(random, kind.duration / 2 + 1);
        item.size = drawBelow(random, 16) == 0 ? 0 : 1 + drawBelow(random, kind.largestSize);
    }
    Problem problem = problemWith(items);
    const bool alike = drawBelow(random, 2) == 0;
    for (Item& item : problem.items) {
        item.alignment = kind.aligned ? Bytes(alike ? 2 : 1 + drawBelow(random, 4)) : 1_B;
    }
    if (kind.pinned) {
        pinSomeItems(random, problem);
    }
    if (kind.overlapping) {
        allowSomeOverlaps(random, problem);
    }
    return problem;
}

Problem perfectProblem(std::mt19937& random, std::int32_t duration, std::int32_t height) {
    std::vector<TimedItem> items;
    std::vector<std::int32_t> tops(duration);
    for (auto lowest = tops.begin(); *lowest < height; lowest = std::ranges::min_element(tops)) {
        const auto wall = std::find_if(lowest, tops.end(), [&](std::int32_t top) { return top != *lowest; });
        const auto past = lowest + 1 + drawBelow(random, wall - lowest);
        const std::int32_t room = (wall == tops.end() ? height : *wall) - *lowest;
        const std::int32_t size = std::min(room, 1 + drawBelow(random, height / 3));
        items.push_back({static_cast<std::int32_t>(lowest - tops.begin()),
                         static_cast<std::int32_t>(past - tops.begin()), size});
        std::fill(lowest, past, *lowest + size);
    }
    return problemWith(items);
}

std::string faultIn(const Problem& problem, const PackedOffsets& offsets) {
    const ConflictLists conflicts = earlierConflicts(problem);
    for (const ItemIndex index : problem.items.indexes()) {
        if (!isWellPlaced(problem, offsets, index, conflicts)) {
            return fmt::format("item {} must not lie at {}", index, offsets[index]);
        }
    }
    return {};
}

Bytes packedHeight(const Problem& problem, const PackedOffsets& offsets) {
    Bytes height;
    for (const ItemIndex index : problem.items.indexes()) {
        height = std::max(height, offsets[index] + problem.items[index].size);
    }
    return height;
}

Bytes bruteForceHeight(const Problem& problem) {
    const ConflictLists conflicts = earlierConflicts(problem);
    PackedOffsets offsets(problem.items.size());
    Bytes height;
    while (!fitsByTrial(problem, conflicts, height, offsets, 0)) {
        height += 1_B;
    }
    return height;
}

}  // namespace arenascope::testing
