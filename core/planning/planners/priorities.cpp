#include "core/planning/planners/priorities.h"

#include <cmath>

namespace arenascope::planners {

double Preference::scoreOf(Lifetime life, const Load::Share& share) const {
    return length * std::log2(life.length()) + size * std::log2(share.padded.value + 1) +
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
    for (const ItemIndex index : timeline.lives.indexes()) {
        scores_.add(preference.scoreOf(timeline.lives[index], load.shares[index]));
    }
    std::ranges::sort(order_, comesFirst());
}

void Priorities::promoteAbove(Bytes goal, const Problem& problem, const ItemOffsets& offsets) {
    constexpr double promotion = 2;
    const auto promoted = std::ranges::stable_partition(
        order_, [&](ItemIndex index) { return offsets[index] + problem.items[index].size <= goal; });
    for (const ItemIndex index : promoted) {
        scores_[index] += promotion;
    }
    std::ranges::sort(promoted, comesFirst());
    std::ranges::inplace_merge(order_, promoted.begin(), comesFirst());
}

}  // namespace arenascope::planners
