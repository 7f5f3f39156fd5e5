#pragma once

#include "core/planning/planners/branching.h"

namespace arenascope::planners {

/// Decides whether a problem fits under a ceiling, by branch and bound.
///
/// There is always a best placement in which every block rests on another or on the bottom, so it is enough
/// to search for the order in which the blocks are dropped. Each step drops one block into a valley of the
/// floor. If that leads to a dead end, the block is postponed instead.
///
/// When no unplaced block spans two stretches of time, they are solved one after the other, and a failure in
/// one does not undo the other. A run that meets too many dead ends starts again with other preferences. The
/// number of dead ends allowed keeps growing, so with enough effort every question is decided.
///
/// The canonical placements and their bounds follow "MiniMalloc: A Lightweight Memory Allocator for
/// Hardware-Accelerated Machine Learning" (Moffitt, ASPLOS 2023).
class ExactSearch {
public:
    enum class Outcome : std::int8_t { Fits, Impossible, Undecided };

    struct Answer {
        Outcome outcome = Outcome::Undecided;
        /// If it fits: put into the lowest gaps in this order, the items stay under the ceiling.
        std::vector<ItemIndex> order;
    };

    ExactSearch(const Problem& problem, const Timeline& timeline, const Load& load, Effort& effort);

    /// `ceiling` is at least the load's lower bound.
    Answer fitUnder(Bytes ceiling, Work allowed);

private:
    struct Frame {
        Branching::Choice choice;
        Lifetime part;
        PartialPlacement::Mark before;
        std::int32_t parent = -1;  ///< The latest frame before it whose part holds its own.
    };

    Outcome solvePart(PartialPlacement& state, Lifetime part);
    Outcome runOnce(PartialPlacement& state, Lifetime whole, std::int64_t deadEndsAllowed);
    std::optional<Lifetime> nextPart(const PartialPlacement& state, Lifetime whole);
    bool stepDown(PartialPlacement& state, Lifetime part);
    bool stepBack(PartialPlacement& state);
    [[nodiscard]] bool mayGoOn() const { return effort_.spent() < stopAt_ && effort_.allows(0); }

    SearchSpace space_;
    Effort& effort_;
    Branching branching_;
    Work stopAt_ = 0;
    std::vector<Frame> frames_;
    std::int32_t current_ = -1;  ///< The latest frame whose part is not finished.
};

}  // namespace arenascope::planners
