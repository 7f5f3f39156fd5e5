#include "core/planning/planners/search_space.h"

namespace arenascope::planners {
namespace {

/// A distance by which every block can move up and stay aligned: the largest alignment. There is none if a
/// block is pinned, or if some alignment does not divide the largest.
std::optional<Bytes> freeShift(const Problem& problem) {
    Bytes largest = 1_B;
    for (const Item& item : problem.items) {
        largest = std::max(largest, item.alignment);
    }
    const bool free = std::ranges::all_of(problem.items, [&](const Item& item) {
        return !item.pinned && alignUp(largest, item.alignment) == largest;
    });
    return free ? std::optional(largest) : std::nullopt;
}

}  // namespace

SearchSpace::SearchSpace(const Problem& problem, const Timeline& timeline, const Load& load)
    : problem_(problem), load_(load), alive_(timeline.moments) {
    addBlocks(timeline);
    std::vector<BlockIndex> shortestFirst;
    shortestFirst.reserve(blocks_.size());
    for (const BlockIndex block : blocks()) {
        firstFrom_.resize(blocks_[block].lifetime.first + 1, block);
        shortestFirst.push_back(block);
    }
    firstFrom_.resize(timeline.moments + 1, blocks_.nextIndex());
    std::ranges::stable_sort(shortestFirst, {},
                             [&](BlockIndex block) { return blocks_[block].lifetime.length(); });
    for (const BlockIndex block : shortestFirst) {
        for (Moment moment = blocks_[block].lifetime.first; moment <= blocks_[block].lifetime.last;
             ++moment) {
            alive_[moment].push_back(block);
        }
    }
}

std::int64_t SearchSpace::sizeFor(const Timeline& timeline) {
    std::int64_t size = 0;
    for (const Lifetime lifetime : timeline.lifetimes) {
        size += lifetime.length();
    }
    return size;
}

void SearchSpace::addBlocks(const Timeline& timeline) {
    const IndexedVector<ItemIndex, bool> overlapping = takesPartInOverlap(problem_);
    const std::optional<Bytes> shift = freeShift(problem_);
    for (const ItemIndex index : timeline.claims) {
        const Item& item = problem_.items[index];
        if (item.size == 0_B) {
            emptyItems_.push_back(index);
            continue;
        }
        Block block{index,       timeline.lifetimes[index], item.size, item.alignment,
                    item.pinned, load_.shares[index],       item.size};
        for (const SafeOverlap& overlap : item.overlaps) {
            block.leastClearance = std::min(block.leastClearance, overlap.distance);
        }
        block.plain = !item.pinned && !overlapping[index];
        block.slides = block.plain && shift && alignUp(item.size, *shift) == item.size;
        blocks_.add(block);
    }
}

}  // namespace arenascope::planners
