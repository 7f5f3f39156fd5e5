#pragma once

#include <span>

#include "core/planning/planners/geometry.h"
#include "core/planning/planners/load.h"

namespace arenascope::planners {

/// Weights for a score that says how hard an item is to place. Hard items should go first and lie low: those
/// that live long, are large, or are alive when memory is tight. No one set of weights suits every problem.
struct Preference {
    double length = 0;     ///< What a doubling of the lifetime is worth.
    double size = 0;       ///< What a doubling of the size is worth.
    double tightness = 0;  ///< What Load::Share::tightness is worth.

    [[nodiscard]] double scoreOf(Lifetime lifetime, const Load::Share& share) const;
};

/// The order in which a quick pass takes the items. It starts from a preference, and learns from each pass:
/// an item that stuck out above the goal goes earlier the next time, and so comes to lie lower.
class Priorities {
public:
    Priorities(const Timeline& timeline, const Load& load, Preference preference);

    /// The highest priority first.
    [[nodiscard]] const std::vector<ItemIndex>& order() const { return order_; }

    void promoteAbove(Bytes goal, const Problem& problem, const ItemOffsets& offsets);

private:
    [[nodiscard]] auto comesFirst() const;
    void sortByScore(std::span<ItemIndex> items) const;

    IndexedVector<ItemIndex, double> scores_;
    std::vector<ItemIndex> order_;
};

}  // namespace arenascope::planners
