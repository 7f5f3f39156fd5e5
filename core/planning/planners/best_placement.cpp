#include "core/planning/planners/best_placement.h"

namespace arenascope::planners {

ItemIndex BestPlacement::topmostItem() const {
    ItemIndex index(0);
    while (offsets_[index] + problem_.items[index].size < height_) {
        ++index;
    }
    return index;
}

void BestPlacement::offer(const ItemOffsets& offsets, Pass pass) {
    if (const Bytes height = heightOf(problem_, offsets); height < height_) {
        height_ = height;
        offsets_ = offsets;
        pass_ = std::move(pass);
        onLower_(height_);
    }
}

void BestPlacement::amend(const std::function<void(ItemOffsets&)>& mend) {
    mend(offsets_);
    height_ = heightOf(problem_, offsets_);
    onLower_(height_);
}

void BestPlacement::replay(const Observer& observer) const {
    std::vector<ItemIndex> moved;
    const ItemOffsets original = pass_({});
    pass_([&](Decision decision) {
        if (decision.offset != offsets_[decision.item]) {
            moved.push_back(decision.item);
            return;
        }
        std::erase_if(decision.rejected, [&](const RejectedGap<ItemIndex>& gap) {
            return original[gap.blocker] != offsets_[gap.blocker];
        });
        observer(decision);
    });
    std::ranges::stable_sort(moved, {}, [&](ItemIndex index) { return offsets_[index]; });
    for (const ItemIndex index : moved) {
        observer(
            {index,
             offsets_[index],
             {},
             "It is alive near a peak, and the buffers around that peak were placed again on their own."});
    }
}

}  // namespace arenascope::planners
