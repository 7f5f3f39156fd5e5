#include "core/planning/planners/skyline.h"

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

    /// A stretch between higher ones, near the last. Valleys do not affect each other, so taking them from
    /// the left gives the same placement as taking the lowest first, and stays in the cache.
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

}  // namespace

Skyline::Skyline(const Problem& problem, const Timeline& timeline)
    : problem_(problem),
      timeline_(timeline),
      grain_(commonAlignment(problem)),
      ground_(timeline.moments),
      unplaced_(timeline) {
    for (const ItemIndex index : timeline.claims) {
        const Item& item = problem.items[index];
        const Lifetime life = timeline.lives[index];
        for (Moment moment = life.first; item.pinned && moment <= life.last; ++moment) {
            ground_[moment] = std::max(ground_[moment], alignUp(*item.pinned + item.size, grain_));
        }
    }
}

ItemOffsets Skyline::place(const std::vector<ItemIndex>& order, const Observer& observer) {
    ItemOffsets offsets(problem_.items.size());
    Outline outline(ground_);
    unplaced_.refill(order);
    for (std::size_t placed = 0; placed < order.size();) {
        const Lifetime stretch = outline.nextValley();
        const ItemIndex index = unplaced_.takeBestWithin(stretch);
        if (!index.valid()) {
            outline.lift(stretch, stretch, outline.lowerNeighbour(stretch));
            continue;
        }
        const Item& item = problem_.items[index];
        if (item.pinned) {
            offsets[index] = *item.pinned;
        } else if (item.size > 0_B) {
            offsets[index] = alignUp(outline.heightOf(stretch), item.alignment);
            outline.lift(stretch, timeline_.lives[index], alignUp(offsets[index] + item.size, grain_));
        }
        ++placed;
        if (observer) {
            observer({index,
                      offsets[index],
                      {},
                      "A valley of the skyline is filled next. Of the buffers whose life lies within it, "
                      "this one has the highest priority."});
        }
    }
    return offsets;
}

}  // namespace arenascope::planners
