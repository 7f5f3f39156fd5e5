#include "core/planning/planners/taken_addresses.h"

#include "core/planning/planners/moment_tree.h"

namespace arenascope::planners {

TakenAddresses::TakenAddresses(const Timeline& timeline)
    : nodes_(2 * static_cast<std::size_t>(timeline.moments)) {
    const std::vector<Bytes> crowd = sumPerMoment(timeline, [](ItemIndex) { return 1_B; });
    busiest_ = static_cast<Moment>(std::ranges::max_element(crowd) - crowd.begin());
}

void TakenAddresses::add(Lifetime lifetime, Bytes begin, Bytes end) {
    forNodesAcross(nodes_, lifetime, [&](Node& node) { node.alive.add(begin, end); });
    forNodesAbove(nodes_, lifetime.first, [&](Node& node) { node.starting.add(begin, end); });
    if (lifetime.contains(busiest_)) {
        aliveAtBusiest_.add(begin, end);
    }
}

void TakenAddresses::collect(Lifetime lifetime, Lists& lists) const {
    const auto take = [&](const RangeSet& ranges) {
        if (!ranges.empty()) {
            lists.push_back(ranges.cursor());
        }
    };
    if (lifetime.contains(busiest_)) {
        take(aliveAtBusiest_);
    }
    forNodesAbove(nodes_, lifetime.first, [&](const Node& node) { take(node.alive); });
    forNodesAcross(nodes_, {lifetime.first + 1, lifetime.last},
                   [&](const Node& node) { take(node.starting); });
}

Bytes nextFreeAddress(TakenAddresses::Lists& lists, Bytes from, const Item& item, Work& work) {
    for (Bytes tried{-1}; tried != from;) {
        tried = from;
        for (RangeSet::Cursor& ranges : lists) {
            from = ranges.nextGap(from, item.size, work);
        }
        from = alignUp(from, item.alignment);
    }
    return from;
}

}  // namespace arenascope::planners
