#pragma once

#include <algorithm>

#include "core/planning/problem.h"

namespace arenascope::planners {

/// A run of claims with no release among them. Memory is fullest at the end of such a run, so planners need
/// no finer measure of time.
using Moment = std::int32_t;

/// Both ends are included. Two items conflict exactly if their lifetimes share a moment.
struct Lifetime {
    Moment first = 0;
    Moment last = 0;

    [[nodiscard]] Moment length() const { return last - first + 1; }
    [[nodiscard]] bool contains(Moment moment) const { return first <= moment && moment <= last; }
    [[nodiscard]] bool holds(Lifetime other) const { return first <= other.first && other.last <= last; }
    [[nodiscard]] bool meets(Lifetime other) const { return first <= other.last && other.first <= last; }
    [[nodiscard]] Lifetime joinedWith(Lifetime other) const {
        return {std::min(first, other.first), std::max(last, other.last)};
    }
    auto operator<=>(const Lifetime&) const = default;
};

/// A problem's events as lifetimes.
struct Timeline {
    explicit Timeline(const Problem& problem);

    IndexedVector<ItemIndex, Lifetime> lifetimes;
    std::vector<ItemIndex> claims;  ///< In the order of the events.
    Moment moments = 1;
    std::int64_t conflicts = 0;  ///< Pairs of items that are alive together.
};

/// For each moment, the sum of `weigh(index)` over the items that are alive in it.
template <typename Weigh>
std::vector<Bytes> sumPerMoment(const Timeline& timeline, const Weigh& weigh) {
    std::vector<Bytes> sums(static_cast<std::size_t>(timeline.moments) + 1);
    for (const ItemIndex index : timeline.claims) {
        const Bytes weight = weigh(index);
        sums[timeline.lifetimes[index].first] += weight;
        sums[timeline.lifetimes[index].last + 1] -= weight;
    }
    sums.pop_back();
    for (std::size_t moment = 1; moment < sums.size(); ++moment) {
        sums[moment] += sums[moment - 1];
    }
    return sums;
}

}  // namespace arenascope::planners
