#include "core/planning/planners/gaps.h"

#include <chrono>
#include <random>

#include "core/base/error.h"
#include "core/planning/planners/geometry.h"
#include "core/planning/planners/optimal.h"

namespace arenascope::planners {
namespace {

/// With this many, the lists of conflicts take about 100 MB.
constexpr std::int64_t mostPairsOfStays = 2'000'000;
/// Without a time limit the search ends after this work, a second or two, or after so many orders.
constexpr std::int64_t mostWorkWithGaps = 50'000'000;
constexpr std::int64_t mostOrdersWithGaps = 20'000;
/// Moving only the highest item gets stuck, so one move in three takes an item at random.
constexpr unsigned movesPerRandomMove = 3;

/// An item may not start between `below` and `above` bytes from the start of `other`, both excluded.
struct StayConflict {
    ItemIndex other;
    Bytes below;
    Bytes above;
};
using StayConflicts = IndexedVector<ItemIndex, std::vector<StayConflict>>;

void mergeConflicts(std::vector<StayConflict>& conflicts) {
    std::ranges::sort(conflicts, {}, &StayConflict::other);
    std::vector<StayConflict> merged;
    for (const StayConflict& next : conflicts) {
        if (merged.empty() || merged.back().other != next.other) {
            merged.push_back(next);
        }
        merged.back().below = std::min(merged.back().below, next.below);
        merged.back().above = std::max(merged.back().above, next.above);
    }
    conflicts = std::move(merged);
}

/// Nothing if there are too many.
std::optional<StayConflicts> conflictsOfStays(const Stays& stays) {
    std::vector<std::pair<Stay, ItemIndex>> byStart;
    for (const ItemIndex item : stays.indexes()) {
        for (const Stay& stay : stays[item]) {
            byStart.emplace_back(stay, item);
        }
    }
    std::ranges::sort(byStart, {}, [](const auto& entry) { return entry.first.lower; });
    StayConflicts conflicts(stays.size());
    std::int64_t pairs = 0;
    for (auto one = byStart.begin(); one != byStart.end(); ++one) {
        const auto& [stay, item] = *one;
        for (auto later = one + 1; later != byStart.end() && later->first.lower < stay.upper; ++later) {
            if (++pairs > mostPairsOfStays) {
                return std::nullopt;
            }
            const auto& [otherStay, other] = *later;
            conflicts[item].push_back({other, otherStay.first - stay.past, otherStay.past - stay.first});
            conflicts[other].push_back({item, stay.first - otherStay.past, stay.past - otherStay.first});
        }
    }
    std::ranges::for_each(conflicts, mergeConflicts);
    return conflicts;
}

class GapSearch {
public:
    GapSearch(const Problem& problem, StayConflicts conflicts)
        : problem_(problem), conflicts_(std::move(conflicts)) {
        for (const ItemIndex item : problem.items.indexes()) {
            if (!problem.items[item].pinned) {
                order_.push_back(item);
            }
        }
        std::ranges::stable_sort(order_, std::greater(),
                                 [&](ItemIndex item) { return problem.items[item].size; });
        offsets_ = placeInOrder(order_);
    }

    [[nodiscard]] const ItemOffsets& offsets() const { return offsets_; }
    [[nodiscard]] std::int64_t work() const { return work_; }

    /// Moves one item forward: mostly the highest, and sometimes any. Keeps the new order unless it is worse.
    void tryAnotherOrder() {
        std::vector<ItemIndex> order = order_;
        const auto endOf = [&](ItemIndex item) { return offsets_[item] + problem_.items[item].size; };
        const auto moved = random_() % movesPerRandomMove == 0 ? order.begin() + random_() % order.size()
                                                               : std::ranges::max_element(order, {}, endOf);
        std::rotate(order.begin() + random_() % (moved - order.begin() + 1), moved, moved + 1);
        ItemOffsets offsets = placeInOrder(order);
        if (heightOf(problem_, offsets) <= heightOf(problem_, offsets_)) {
            order_ = std::move(order);
            offsets_ = std::move(offsets);
        }
    }

private:
    ItemOffsets placeInOrder(const std::vector<ItemIndex>& order) {
        constexpr Bytes unplaced{-1};
        ItemOffsets offsets;
        for (const Item& item : problem_.items) {
            offsets.add(item.pinned.value_or(unplaced));
        }
        work_ += std::ssize(offsets);
        std::vector<std::pair<Bytes, Bytes>> forbidden;
        for (const ItemIndex item : order) {
            forbidden.clear();
            for (const auto& [other, below, above] : conflicts_[item]) {
                if (offsets[other] != unplaced) {
                    forbidden.emplace_back(offsets[other] + below, offsets[other] + above);
                }
            }
            std::ranges::sort(forbidden);
            Bytes offset;
            for (const auto& [below, above] : forbidden) {
                offset = below < offset && offset < above ? alignUp(above, problem_.items[item].alignment)
                                                          : offset;
            }
            offsets[item] = offset;
            work_ += std::ssize(conflicts_[item]);
        }
        return offsets;
    }

    const Problem& problem_;
    StayConflicts conflicts_;
    std::vector<ItemIndex> order_;
    ItemOffsets offsets_;
    std::mt19937 random_{1};
    std::int64_t work_ = 0;
};

/// Nothing if the pins do not allow it.
std::optional<ItemOffsets> placeIgnoringGaps(Problem problem, const Stays& stays,
                                             const std::stop_token& stop) {
    if (pinsAnItemWithGaps(problem, stays)) {
        return std::nullopt;
    }
    if (problem.timeLimit) {
        *problem.timeLimit /= 2;
    }
    return placeOptimal(problem, {}, stop).offsets;
}

}  // namespace

bool pinsAnItemWithGaps(const Problem& problem, const Stays& stays) {
    for (const ItemIndex index : stays.indexes()) {
        const Item& item = problem.items[index];
        if (item.pinned && item.size > 0_B && (stays[index].empty() || !stays[index].front().whole)) {
            return true;
        }
    }
    return false;
}

Bytes lowerBoundWithGaps(const Problem& problem, const Stays& stays) {
    std::vector<std::pair<std::int64_t, Bytes>> changes;
    Bytes bound;
    for (const ItemIndex index : problem.items.indexes()) {
        const Item& item = problem.items[index];
        bound = std::max(bound, item.size == 0_B ? 0_B : item.pinned.value_or(0_B) + item.size);
        for (const Stay& stay : stays[index]) {
            changes.emplace_back(stay.lower, stay.past - stay.first);
            changes.emplace_back(stay.upper, stay.first - stay.past);
        }
    }
    std::ranges::sort(changes);
    Bytes held;
    for (const auto& [time, change] : changes) {
        held += change;
        bound = std::max(bound, held);
    }
    return bound;
}

Placement placeWithGaps(const Problem& problem, const Stays& stays, const std::stop_token& stop) {
    const auto started = std::chrono::steady_clock::now();
    const Bytes bound = lowerBoundWithGaps(problem, stays);
    if (std::ranges::all_of(problem.items, [](const Item& item) { return item.pinned.has_value(); })) {
        return {GapSearch(problem, StayConflicts(stays.size())).offsets(), bound};
    }
    const Bytes enough = std::max(bound, problem.capacity.value_or(0_B));
    const std::optional<ItemOffsets> plain = placeIgnoringGaps(problem, stays, stop);
    std::optional<StayConflicts> conflicts = conflictsOfStays(stays);
    require(plain || conflicts,
            "buffers with gaps are pinned, and more than the limit of {} pairs of buffers are alive together",
            groupedDigits(mostPairsOfStays));
    if (!conflicts || (plain && heightOf(problem, *plain) <= enough)) {
        return {*plain, bound};
    }
    GapSearch search(problem, std::move(*conflicts));
    const std::int64_t mostWork = std::min(mostWorkWithGaps, search.work() * mostOrdersWithGaps);
    const auto hasTime = [&] {
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - started;
        return problem.timeLimit ? spent.count() < *problem.timeLimit : search.work() < mostWork;
    };
    while (heightOf(problem, search.offsets()) > enough && hasTime() && !stop.stop_requested()) {
        search.tryAnotherOrder();
    }
    const bool plainIsBetter = plain && heightOf(problem, *plain) < heightOf(problem, search.offsets());
    return {plainIsBetter ? *plain : search.offsets(), bound};
}

}  // namespace arenascope::planners
