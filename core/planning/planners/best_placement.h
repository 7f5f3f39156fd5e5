#pragma once

#include "core/planning/planners/geometry.h"

namespace arenascope::planners {

/// One way to place all items. It can be run again, for an observer.
using Pass = std::function<ItemOffsets(const Observer&)>;

/// The smallest placement so far, and how it came about.
class BestPlacement {
public:
    /// `onLower` is told each new height.
    BestPlacement(const Problem& problem, std::function<void(Bytes)> onLower)
        : problem_(problem), onLower_(std::move(onLower)) {}

    [[nodiscard]] bool exists() const { return height_ != unboundedHeight; }
    [[nodiscard]] Bytes height() const { return height_; }
    [[nodiscard]] const ItemOffsets& offsets() const { return offsets_; }
    [[nodiscard]] ItemIndex topmostItem() const;

    /// Keeps the offsets, and the pass that gave them, if they are smaller than the best so far.
    void offer(const ItemOffsets& offsets, Pass pass);

    /// Lets `mend` move items, none of them above the height.
    void amend(const std::function<void(ItemOffsets&)>& mend);

    /// Runs the winning pass again. Items that were moved since are told last, at their new places.
    void replay(const Observer& observer) const;

private:
    const Problem& problem_;
    std::function<void(Bytes)> onLower_;
    Bytes height_ = unboundedHeight;
    ItemOffsets offsets_;
    Pass pass_;
};

}  // namespace arenascope::planners
