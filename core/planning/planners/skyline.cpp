#include "core/planning/planners/skyline.h"

#include <queue>

namespace arenascope::planners {
namespace {

/// A height for each moment, as level stretches that can be taken lowest first.
class Outline {
public:
    explicit Outline(Moment moments) : ends_(moments) { record({0, moments - 1}, 0_B); }

    Lifetime lowestStretch() {
        for (;; queue_.pop()) {
            const auto [height, first] = queue_.top();
            if (ends_[first].starts && ends_[first].height == height) {
                return ends_[first].stretch;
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
            ends_[part.first].starts = false;
            part.first = ends_[part.first - 1].stretch.first;
        }
        if (part.last < stretch.last) {
            record({part.last + 1, stretch.last}, before);
        } else if (heightAtEnd(part.last + 1) == height) {
            ends_[part.last + 1].starts = false;
            part.last = ends_[part.last + 1].stretch.last;
        }
        record(part, height);
    }

private:
    /// Up to date only at the first and the last moment of a stretch.
    struct End {
        Lifetime stretch;
        Bytes height;
        bool starts = false;
    };

    [[nodiscard]] Bytes heightAtEnd(Moment moment) const {
        return moment >= 0 && moment < std::ssize(ends_) ? ends_[moment].height : unboundedHeight;
    }

    void record(Lifetime stretch, Bytes height) {
        if (!ends_[stretch.first].starts || ends_[stretch.first].height != height) {
            queue_.emplace(height, stretch.first);
        }
        ends_[stretch.last] = {stretch, height, false};
        ends_[stretch.first] = {stretch, height, true};
    }

    using Entry = std::pair<Bytes, Moment>;
    std::vector<End> ends_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace

Skyline::Skyline(const Problem& problem, const Timeline& timeline)
    : problem_(problem), timeline_(timeline), unplaced_(timeline) {}

ItemOffsets Skyline::place(const std::vector<ItemIndex>& order, const Observer& observer) {
    const Bytes grain = commonAlignment(problem_);
    ItemOffsets offsets(problem_.items.size());
    Outline outline(timeline_.moments);
    unplaced_.refill(order);
    for (std::size_t placed = 0; placed < order.size();) {
        const Lifetime stretch = outline.lowestStretch();
        const ItemIndex index = unplaced_.takeBestWithin(stretch);
        if (!index.valid()) {
            outline.lift(stretch, stretch, outline.lowerNeighbour(stretch));
            continue;
        }
        const Item& item = problem_.items[index];
        if (item.size > 0_B) {
            offsets[index] = alignUp(outline.heightOf(stretch), item.alignment);
            outline.lift(stretch, timeline_.lives[index], alignUp(offsets[index] + item.size, grain));
        }
        ++placed;
        if (observer) {
            observer({index,
                      offsets[index],
                      {},
                      "The lowest level stretch of the skyline is filled next. Of the buffers whose life "
                      "lies within it, this one has the highest priority."});
        }
    }
    return offsets;
}

}  // namespace arenascope::planners
