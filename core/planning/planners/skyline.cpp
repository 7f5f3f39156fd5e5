#include "core/planning/planners/skyline.h"

#include "core/planning/planners/moment_tree.h"

namespace arenascope::planners {
namespace {

/// A height for each moment, as level stretches.
class Outline {
public:
    explicit Outline(const std::vector<Bytes>& heights) : ends_(heights.size()) {
        Moment first = 0;
        for (Moment past = 1; past <= std::ssize(heights); ++past) {
            if (past == std::ssize(heights) || heights[past] != heights[first]) {
                record({first, past - 1}, heights[first]);
                first = past;
            }
        }
    }

    /// The leftmost stretch that lies between two higher ones. Valleys do not affect each other, so taking
    /// them from the left gives the same placement as taking the lowest first, and it makes better use of the
    /// cache.
    Lifetime nextValley() {
        for (;;) {
            const auto [stretch, height] = ends_[cursor_];
            if (heightAtEnd(stretch.first - 1) < height) {
                cursor_ = stretch.first - 1;
            } else if (heightAtEnd(stretch.last + 1) < height) {
                cursor_ = stretch.last + 1;
            } else {
                return stretch;
            }
        }
    }

    [[nodiscard]] Bytes heightOf(Lifetime stretch) const { return ends_[stretch.first].height; }

    [[nodiscard]] Bytes lowerNeighbour(Lifetime stretch) const {
        return std::min(heightAtEnd(stretch.first - 1), heightAtEnd(stretch.last + 1));
    }

    /// Lifts `part` of a level stretch, and joins it to neighbours of the same height.
    void lift(Lifetime stretch, Lifetime part, Bytes height) {
        const Bytes before = heightOf(stretch);
        if (stretch.first < part.first) {
            record({stretch.first, part.first - 1}, before);
        } else if (heightAtEnd(part.first - 1) == height) {
            part.first = ends_[part.first - 1].stretch.first;
        }
        if (part.last < stretch.last) {
            record({part.last + 1, stretch.last}, before);
        } else if (heightAtEnd(part.last + 1) == height) {
            part.last = ends_[part.last + 1].stretch.last;
        }
        record(part, height);
        cursor_ = part.first;
    }

private:
    /// Up to date only at the first and the last moment of a stretch.
    struct End {
        Lifetime stretch;
        Bytes height;
    };

    [[nodiscard]] Bytes heightAtEnd(Moment moment) const {
        return moment >= 0 && moment < std::ssize(ends_) ? ends_[moment].height : unboundedHeight;
    }

    void record(Lifetime stretch, Bytes height) {
        ends_[stretch.first] = ends_[stretch.last] = {stretch, height};
    }

    std::vector<End> ends_;
    Moment cursor_ = 0;
};

/// For each moment, the top of the highest pinned item.
std::vector<Bytes> topsOfPins(const Problem& problem, const Timeline& timeline, Bytes grain) {
    std::vector<Bytes> tree(2 * static_cast<std::size_t>(timeline.moments));
    for (const ItemIndex index : problem.items.indexes()) {
        if (const Item& item = problem.items[index]; item.pinned) {
            const Bytes top = alignUp(*item.pinned + item.size, grain);
            forNodesAcross(tree, timeline.lifetimes[index], [&](Bytes& node) { node = std::max(node, top); });
        }
    }
    for (std::size_t node = 2; node < tree.size(); ++node) {
        tree[node] = std::max(tree[node], tree[node / 2]);
    }
    return {tree.begin() + timeline.moments, tree.end()};
}

}  // namespace

Skyline::Skyline(const Problem& problem, const Timeline& timeline, Pins pins)
    : problem_(problem),
      timeline_(timeline),
      grain_(commonAlignment(problem)),
      ground_(pins == Pins::AreTheGround ? topsOfPins(problem, timeline, grain_)
                                         : std::vector<Bytes>(timeline.moments)),
      unplaced_(timeline) {
    if (pins == Pins::AreInTheWay && hasPins(problem)) {
        pinned_.emplace(timeline);
    }
    claims_.reserve(timeline.claims.size());
    for (const ItemIndex index : timeline.claims) {
        const Item& item = problem.items[index];
        claims_.push_back({timeline.lifetimes[index], item.pinned ? 0_B : item.size, item.alignment});
        if (pinned_ && item.pinned && item.size > 0_B) {
            pinned_->add(timeline.lifetimes[index], *item.pinned, *item.pinned + item.size);
        }
    }
}

Bytes Skyline::lowestOffset(const Claim& claim, Bytes floor) const {
    const Bytes aligned = alignUp(floor, claim.alignment);
    if (!pinned_) {
        return aligned;
    }
    TakenAddresses::Lists pinned;
    pinned_->collect(claim.lifetime, pinned);
    Work ignored = 0;
    return nextFreeAddress(pinned, aligned, {claim.size, claim.alignment, {}, {}}, ignored);
}

ItemOffsets Skyline::place(const std::vector<ItemIndex>& order, const Observer& observer) {
    std::vector<Bytes> offsetsByClaim(claims_.size());
    Outline outline(ground_);
    unplaced_.refill(order);
    for (std::size_t placed = 0; placed < order.size();) {
        const Lifetime stretch = outline.nextValley();
        const std::optional<std::int32_t> position = unplaced_.takeBestWithin(stretch);
        if (!position) {
            outline.lift(stretch, stretch, outline.lowerNeighbour(stretch));
            continue;
        }
        Bytes& offset = offsetsByClaim[*position];
        if (const Claim& claim = claims_[*position]; claim.size > 0_B) {
            offset = lowestOffset(claim, outline.heightOf(stretch));
            outline.lift(stretch, claim.lifetime, alignUp(offset + claim.size, grain_));
        }
        ++placed;
        if (observer) {
            const ItemIndex index = timeline_.claims[*position];
            observer({index,
                      problem_.items[index].pinned.value_or(offset),
                      {},
                      "The next dip in the top edge of the placed buffers is filled. Of the buffers whose "
                      "lifetime lies within that dip, this one has the highest priority."});
        }
    }
    ItemOffsets offsets(problem_.items.size());
    for (std::size_t position = 0; position < claims_.size(); ++position) {
        const ItemIndex index = timeline_.claims[position];
        offsets[index] = claims_[position].size > 0_B ? offsetsByClaim[position]
                                                      : problem_.items[index].pinned.value_or(0_B);
    }
    return offsets;
}

}  // namespace arenascope::planners
