#include "core/planning/planners/occupancy.h"

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/moment_tree.h"

namespace arenascope::planners {
namespace {

/// The replay of a plan draws them, and nobody could follow more.
constexpr std::size_t mostRejectedGaps = 64;
constexpr Work workPerBlocker = 30;

}  // namespace

Occupancy::Occupancy(const Problem& problem, const Timeline& timeline, Rules rules)
    : problem_(problem),
      timeline_(timeline),
      rules_(rules),
      grain_(commonAlignment(problem)),
      middles_(timeline.lifetimes) {
    cutOffEdges();
    const bool hasEdges = !std::ranges::equal(middles_, timeline.lifetimes);
    if (hasEdges) {
        edgesAlive_.resize(2 * static_cast<std::size_t>(timeline.moments));
    }
    if (std::ranges::any_of(middles_, [](Lifetime middle) { return middle.length() > 0; })) {
        duringLives_.emplace(timeline);
        if (hasEdges) {
            duringMiddles_ = duringLives_;
        }
    }
}

void Occupancy::cutOffEdges() {
    if (rules_.nameBlockers) {
        std::ranges::fill(middles_, Lifetime{0, -1});
        return;
    }
    const auto cutOff = [&](ItemIndex index, Lifetime partner) {
        Lifetime& middle = middles_[index];
        if (partner.first <= middle.first && partner.last < middle.last) {
            middle.first = std::max(middle.first, partner.last + 1);
        } else {
            middle.last = std::min(middle.last, partner.first - 1);
        }
    };
    for (const ItemIndex index : problem_.items.indexes()) {
        for (const SafeOverlap& overlap : problem_.items[index].overlaps) {
            if (rules_.useOverlaps && timeline_.lifetimes[index].meets(timeline_.lifetimes[overlap.input])) {
                cutOff(index, timeline_.lifetimes[overlap.input]);
                cutOff(overlap.input, timeline_.lifetimes[index]);
            }
        }
    }
}

template <typename Visit>
void Occupancy::forEdgesOf(ItemIndex index, const Visit& visit) const {
    const Lifetime lifetime = timeline_.lifetimes[index];
    const Lifetime middle = middles_[index];
    if (middle.length() <= 0) {
        visit(lifetime);
        return;
    }
    for (const Lifetime edge :
         {Lifetime{lifetime.first, middle.first - 1}, Lifetime{middle.last + 1, lifetime.last}}) {
        if (edge.length() > 0) {
            visit(edge);
        }
    }
}

Occupancy::Gap Occupancy::lowestGap(ItemIndex index) const {
    const Item& item = problem_.items[index];
    Gap gap{alignUp(rules_.header, item.alignment), {}};
    if (item.size + rules_.header == 0_B) {
        return gap;
    }
    TakenAddresses::Lists taken;
    std::vector<Blocker> blockers;
    if (middles_[index].length() > 0) {
        duringLives_->collect(middles_[index], taken);
    }
    forEdgesOf(index, [&](Lifetime edge) {
        if (duringMiddles_) {
            duringMiddles_->collect(edge, taken);
        }
        addBlockers(index, edge, blockers);
    });
    std::ranges::sort(blockers, {}, [](const Blocker& one) { return std::pair(one.above, one.item); });
    gap.work = workPerBlocker * std::ssize(blockers);

    auto blocker = blockers.begin();
    for (Bytes tried{-1}; tried != gap.offset;) {
        tried = gap.offset = nextFreeAddress(taken, gap.offset, item, gap.work);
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
    if (size + rules_.header == 0_B) {
        return;
    }
    forEdgesOf(index, [&](Lifetime edge) {
        forNodesAcross(edgesAlive_, edge, [&](std::vector<Placed>& node) {
            node.push_back({index, offset});
        });
        edgesByStart_.emplace(edge.first, Placed{index, offset});
    });
    // The range includes the next item's header and the padding that nobody can use, so that neighbours
    // merge.
    const Bytes begin = offset - rules_.header;
    const Bytes end = alignUp(offset + size + rules_.header, grain_);
    if (duringLives_) {
        duringLives_->add(timeline_.lifetimes[index], begin, end);
    }
    if (duringMiddles_ && middles_[index].length() > 0) {
        duringMiddles_->add(middles_[index], begin, end);
    }
}

void Occupancy::addBlockers(ItemIndex index, Lifetime edge, std::vector<Blocker>& blockers) const {
    const auto add = [&](const Placed& other) {
        blockers.push_back({other.offset - distanceBetween(index, other.item),
                            other.offset + distanceBetween(other.item, index), other.item});
    };
    forNodesAbove(edgesAlive_, edge.first,
                  [&](const std::vector<Placed>& node) { std::ranges::for_each(node, add); });
    const auto past = edgesByStart_.upper_bound(edge.last);
    for (auto other = edgesByStart_.upper_bound(edge.first); other != past; ++other) {
        add(other->second);
    }
}

Bytes Occupancy::distanceBetween(ItemIndex lower, ItemIndex upper) const {
    return rules_.header +
           (rules_.useOverlaps ? clearance(problem_, lower, upper) : problem_.items[lower].size);
}

}  // namespace arenascope::planners
