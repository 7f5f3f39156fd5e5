#include "core/planning/planners/load.h"

#include <algorithm>
#include <numeric>
#include <queue>

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/moment_tree.h"

namespace arenascope::planners {
namespace {

/// The largest number of bytes that divides every offset, including the pinned ones.
Bytes offsetGrain(const Problem& problem) {
    std::int64_t grain = commonAlignment(problem).value;
    for (const Item& item : problem.items) {
        grain = std::gcd(grain, item.pinned.value_or(0_B).value);
    }
    return Bytes(grain);
}

Load::Share shareOf(const Problem& problem, const Timeline& timeline, ItemIndex index, Bytes grain) {
    const Lifetime lifetime = timeline.lifetimes[index];
    Load::Share share{
        alignUp(problem.items[index].size, grain), 0_B, {lifetime.last + 1, lifetime.first - 1}};
    Bytes inputs;
    Bytes keptClear = share.padded;
    for (const SafeOverlap& overlap : problem.items[index].overlaps) {
        const Lifetime other = timeline.lifetimes[overlap.input];
        if (lifetime.meets(other)) {
            inputs += alignUp(problem.items[overlap.input].size, grain);
            keptClear = std::min(keptClear, alignUp(overlap.distance, grain));
            share.savedDuring.first =
                std::min(share.savedDuring.first, std::max(lifetime.first, other.first));
            share.savedDuring.last = std::max(share.savedDuring.last, std::min(lifetime.last, other.last));
        }
    }
    share.saved = std::min(share.padded - keptClear, inputs);
    return share;
}

std::vector<Bytes> mostPaddingPerMoment(const Problem& problem, const Timeline& timeline, Bytes grain) {
    std::vector<Bytes> paddings;
    paddings.reserve(timeline.moments);
    std::priority_queue<std::pair<Bytes, Moment>> paddingsUntil;
    paddingsUntil.emplace(0_B, timeline.moments);
    auto claim = timeline.claims.begin();
    for (Moment moment = 0; moment < timeline.moments; ++moment) {
        for (; claim != timeline.claims.end() && timeline.lifetimes[*claim].first == moment; ++claim) {
            const Bytes size = problem.items[*claim].size;
            if (alignUp(size, grain) > size) {
                paddingsUntil.emplace(alignUp(size, grain) - size, timeline.lifetimes[*claim].last);
            }
        }
        while (paddingsUntil.top().second < moment) {
            paddingsUntil.pop();
        }
        paddings.push_back(paddingsUntil.top().first);
    }
    return paddings;
}

void measureTightness(Load& load, const Timeline& timeline) {
    std::vector<Bytes> highest(load.total.size());
    highest.insert(highest.end(), load.total.begin(), load.total.end());
    for (std::size_t node = load.total.size() - 1; node > 0; --node) {
        highest[node] = std::max(highest[2 * node], highest[2 * node + 1]);
    }
    for (const ItemIndex index : timeline.claims) {
        Bytes peak;
        forNodesAcross(highest, timeline.lifetimes[index],
                       [&](Bytes total) { peak = std::max(peak, total); });
        load.shares[index].tightness = partOf(peak, load.lowerBound);
    }
}

}  // namespace

Load::Load(const Problem& problem, const Timeline& timeline) {
    const Bytes grain = offsetGrain(problem);
    shares.reserve(problem.items.size());
    for (const ItemIndex index : problem.items.indexes()) {
        shares.add(shareOf(problem, timeline, index, grain));
        lowerBound =
            std::max(lowerBound, problem.items[index].pinned.value_or(0_B) + problem.items[index].size);
    }
    total = sumPerMoment(timeline, [&](ItemIndex index) { return shares[index].padded; });
    for (const Share& share : shares) {
        for (Moment moment = share.savedDuring.first; moment <= share.savedDuring.last; ++moment) {
            total[moment] -= share.saved;
        }
    }
    sparePadding = mostPaddingPerMoment(problem, timeline, grain);
    for (Moment moment = 0; moment < timeline.moments; ++moment) {
        lowerBound = std::max(lowerBound, total[moment] - sparePadding[moment]);
    }
    measureTightness(*this, timeline);
}

}  // namespace arenascope::planners
