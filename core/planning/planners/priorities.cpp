#include "core/planning/planners/priorities.h"

#include <cmath>

namespace arenascope::planners {

double Preference::scoreOf(Lifetime lifetime, const Load::Share& share) const {
    return length * std::log2(lifetime.length()) + size * std::log2(share.padded.value + 1) +
           tightness * share.tightness;
}

auto Priorities::comesFirst() const {
    return [this](ItemIndex one, ItemIndex other) {
        return std::pair(-scores_[one], one) < std::pair(-scores_[other], other);
    };
}

Priorities::Priorities(const Timeline& timeline, const Load& load, Preference preference)
    : order_(timeline.claims) {
    scores_.reserve(order_.size());
    for (const ItemIndex index : timeline.lifetimes.indexes()) {
        scores_.add(preference.scoreOf(timeline.lifetimes[index], load.shares[index]));
    }
    sortByScore(order_);
}

/// It sorts copies of the scores, since looking each one up would miss the cache on a large problem.
void Priorities::sortByScore(std::span<ItemIndex> items) const {
    std::vector<std::pair<double, ItemIndex>> keyed;
    keyed.reserve(items.size());
    for (const ItemIndex index : items) {
        keyed.emplace_back(-scores_[index], index);
    }
    std::ranges::sort(keyed);
    std::ranges::transform(keyed, items.begin(), [](const auto& entry) { return entry.second; });
}

void Priorities::promoteAbove(Bytes goal, const Problem& problem, const ItemOffsets& offsets) {
    constexpr double promotion = 2;  // As much as a lifetime that is four times as long.
    const auto promoted = std::ranges::stable_partition(
        order_, [&](ItemIndex index) { return offsets[index] + problem.items[index].size <= goal; });
    for (const ItemIndex index : promoted) {
        scores_[index] += promotion;
    }
    sortByScore(promoted);
    std::ranges::inplace_merge(order_, promoted.begin(), comesFirst());
}

}  // namespace arenascope::planners
