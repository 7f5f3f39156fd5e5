#include "core/planning/planners/occupancy.h"

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/moment_tree.h"

namespace arenascope::planners {
namespace {

constexpr std::size_t mostRejectedGaps = 64;

}  // namespace

Occupancy::Occupancy(const Problem& problem, const Timeline& timeline, Rules rules)
    : problem_(problem),
      timeline_(timeline),
      rules_(rules),
      grain_(commonAlignment(problem)),
      keptByName_(problem.items.size(), rules.nameBlockers),
      nodes_(2 * static_cast<std::size_t>(timeline.moments)) {
    if (rules.useOverlaps && !rules.nameBlockers) {
        keptByName_ = takesPartInOverlap(problem);
    }
    const std::vector<Bytes> crowd = sumPerMoment(timeline, [](ItemIndex) { return 1_B; });
    busiest_ = static_cast<Moment>(std::ranges::max_element(crowd) - crowd.begin());
}

Occupancy::Gap Occupancy::lowestGap(ItemIndex index) const {
    const Item& item = problem_.items[index];
    Gap gap{alignUp(rules_.header, item.alignment), {}};
    if (item.size + rules_.header == 0_B) {
        return gap;
    }
    const std::vector<const RangeSet*> taken = rangesDuring(timeline_.lives[index]);
    const std::vector<Blocker> blockers = blockersOf(index);
    auto blocker = blockers.begin();
    for (Bytes tried{-1}; tried != gap.offset;) {
        tried = gap.offset;
        for (const RangeSet* ranges : taken) {
            gap.offset = ranges->nextGap(gap.offset, item.size);
        }
        gap.offset = alignUp(gap.offset, item.alignment);
        for (; blocker != blockers.end() && blocker->above < gap.offset; ++blocker) {
            if (gap.offset < blocker->below) {
                if (rules_.nameBlockers && gap.rejected.size() < mostRejectedGaps) {
                    gap.rejected.push_back({gap.offset, blocker->item});
                }
                gap.offset = alignUp(blocker->below, item.alignment);
            }
        }
    }
    return gap;
}

void Occupancy::occupy(ItemIndex index, Bytes offset) {
    const Bytes size = problem_.items[index].size;
    const Lifetime life = timeline_.lives[index];
    if (size + rules_.header == 0_B) {
        return;
    }
    if (keptByName_[index]) {
        forNodesAcross(nodes_, life, [&](Node& node) { node.aliveByName.push_back({index, offset}); });
        startingByName_.emplace(life.first, Placed{index, offset});
        return;
    }
    // With the next item's header and the padding that nobody can use, so that neighbours merge.
    const Bytes begin = offset - rules_.header;
    const Bytes end = alignUp(offset + size + rules_.header, grain_);
    forNodesAcross(nodes_, life, [&](Node& node) { node.alive.add(begin, end); });
    forNodesAbove(nodes_, life.first, [&](Node& node) { node.starting.add(begin, end); });
    if (life.contains(busiest_)) {
        aliveAtBusiest_.add(begin, end);
    }
}

std::vector<const RangeSet*> Occupancy::rangesDuring(Lifetime life) const {
    std::vector<const RangeSet*> found;
    const auto collect = [&](const RangeSet& ranges) {
        if (!ranges.empty()) {
            found.push_back(&ranges);
        }
    };
    if (life.contains(busiest_)) {
        collect(aliveAtBusiest_);
    }
    forNodesAbove(nodes_, life.first, [&](const Node& node) { collect(node.alive); });
    forNodesAcross(nodes_, {life.first + 1, life.last}, [&](const Node& node) { collect(node.starting); });
    return found;
}

std::vector<Occupancy::Blocker> Occupancy::blockersOf(ItemIndex index) const {
    std::vector<Blocker> blockers;
    if (startingByName_.empty()) {
        return blockers;
    }
    const auto collect = [&](const Placed& other) {
        blockers.push_back({other.offset - distanceBetween(index, other.item),
                            other.offset + distanceBetween(other.item, index), other.item});
    };
    const Lifetime life = timeline_.lives[index];
    forNodesAbove(nodes_, life.first,
                  [&](const Node& node) { std::ranges::for_each(node.aliveByName, collect); });
    const auto past = startingByName_.upper_bound(life.last);
    for (auto other = startingByName_.upper_bound(life.first); other != past; ++other) {
        collect(other->second);
    }
    std::ranges::sort(blockers, {}, [](const Blocker& one) { return std::pair(one.above, one.item); });
    return blockers;
}

Bytes Occupancy::distanceBetween(ItemIndex lower, ItemIndex upper) const {
    return rules_.header +
           (rules_.useOverlaps ? clearance(problem_, lower, upper) : problem_.items[lower].size);
}

}  // namespace arenascope::planners
