#include "core/planning/planners/taken_addresses.h"

#include "core/planning/planners/moment_tree.h"

namespace arenascope::planners {

TakenAddresses::TakenAddresses(const Timeline& timeline)
    : nodes_(2 * static_cast<std::size_t>(timeline.moments)) {
    const std::vector<Bytes> crowd = sumPerMoment(timeline, [](ItemIndex) { return 1_B; });
    busiest_ = static_cast<Moment>(std::ranges::max_element(crowd) - crowd.begin());
}

void TakenAddresses::add(Lifetime life, Bytes begin, Bytes end) {
    forNodesAcross(nodes_, life, [&](Node& node) { node.alive.add(begin, end); });
    forNodesAbove(nodes_, life.first, [&](Node& node) { node.starting.add(begin, end); });
    if (life.contains(busiest_)) {
        aliveAtBusiest_.add(begin, end);
    }
}

void TakenAddresses::collect(Lifetime life, Lists& lists) const {
    const auto take = [&](const RangeSet& ranges) {
        if (!ranges.empty()) {
            lists.push_back(&ranges);
        }
    };
    if (life.contains(busiest_)) {
        take(aliveAtBusiest_);
    }
    forNodesAbove(nodes_, life.first, [&](const Node& node) { take(node.alive); });
    forNodesAcross(nodes_, {life.first + 1, life.last}, [&](const Node& node) { take(node.starting); });
}

Bytes nextFreeAddress(const TakenAddresses::Lists& lists, Bytes from, const Item& item, Work& work) {
    for (Bytes tried{-1}; tried != from;) {
        tried = from;
        for (const RangeSet* ranges : lists) {
            from = ranges->nextGap(from, item.size, work);
        }
        from = alignUp(from, item.alignment);
    }
    return from;
}

}  // namespace arenascope::planners
