#include "core/planning/planners/excerpt.h"

#include <tuple>

namespace arenascope::planners {
namespace {

std::vector<ItemIndex> itemsMeeting(const Timeline& timeline, Lifetime stretch) {
    std::vector<ItemIndex> items;
    for (const ItemIndex index : timeline.lifetimes.indexes()) {
        if (timeline.lifetimes[index].meets(stretch)) {
            items.push_back(index);
        }
    }
    return items;
}

struct Funnel {
    std::vector<ItemIndex> items;  ///< In ascending order.
    Lifetime width;
};

/// Goes through the items by rising offset, and takes each one that is alive during the stretch or together
/// with an item taken earlier. To save time it sorts only the items near the stretch, and starts again with
/// more of them if the funnel turns out to be wider.
Funnel funnelAbove(const Timeline& timeline, const ItemOffsets& offsets, Lifetime stretch) {
    for (Lifetime nearby = stretch;;) {
        const Moment margin = std::min(2 * nearby.length(), timeline.moments);
        nearby = {std::max(nearby.first - margin, 0), std::min(nearby.last + margin, timeline.moments)};
        std::vector<ItemIndex> candidates = itemsMeeting(timeline, nearby);
        std::ranges::stable_sort(candidates, {}, [&](ItemIndex index) { return offsets[index]; });
        Funnel funnel{{}, {std::max(stretch.first, 0), std::min(stretch.last, timeline.moments)}};
        for (const ItemIndex index : candidates) {
            if (timeline.lifetimes[index].meets(funnel.width)) {
                funnel.items.push_back(index);
                funnel.width = funnel.width.joinedWith(timeline.lifetimes[index]);
            }
        }
        if (nearby.holds(funnel.width)) {
            std::ranges::sort(funnel.items);
            return funnel;
        }
    }
}

}  // namespace

Excerpt::Excerpt(const Problem& whole, const Timeline& timeline, const ItemOffsets& offsets, Lifetime stretch,
                 Shape shape) {
    Funnel funnel;
    if (shape == Shape::Funnel) {
        funnel = funnelAbove(timeline, offsets, stretch);
        stretch = funnel.width;
    }
    const std::vector<ItemIndex> items = itemsMeeting(timeline, stretch);
    originals_.assign(items.begin(), items.end());
    using Kind = Event<ItemIndex>::Kind;
    std::vector<std::tuple<Moment, Kind, ItemIndex>> changes;
    changes.reserve(2 * originals_.size());
    for (const ItemIndex original : originals_) {
        const Lifetime lifetime = timeline.lifetimes[original];
        const Item& given = whole.items[original];
        const bool free = shape == Shape::Band ? stretch.holds(lifetime)
                                               : std::ranges::binary_search(funnel.items, original);
        Item item{given.size, given.alignment, free ? given.pinned : offsets[original], {}};
        for (const SafeOverlap& overlap : given.overlaps) {
            if (timeline.lifetimes[overlap.input].meets(stretch)) {
                const ItemIndex input(std::ranges::lower_bound(originals_, overlap.input) -
                                      originals_.begin());
                item.overlaps.push_back({input, overlap.distance});
            }
        }
        const ItemIndex index = problem.items.add(std::move(item));
        changes.emplace_back(lifetime.first, Kind::Claim, index);
        changes.emplace_back(lifetime.last, Kind::Release, index);
    }
    std::ranges::sort(changes);
    problem.events.reserve(changes.size());
    for (const auto& [moment, kind, index] : changes) {
        problem.events.push_back({kind, index});
    }
}

void Excerpt::copyBack(const ItemOffsets& own, ItemOffsets& whole) const {
    for (const ItemIndex index : originals_.indexes()) {
        whole[originals_[index]] = own[index];
    }
}

}  // namespace arenascope::planners
