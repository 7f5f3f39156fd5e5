#pragma once

#include <random>

#include "core/planning/planners/partial_placement.h"

namespace arenascope::planners {

/// Chooses the block that the exact search tries next. Any choice keeps the search exact; a good one makes it
/// quick.
///
/// A valley is a level stretch of the floor between two higher ones. The choice has two steps:
///
/// 1. Among the moments in valleys, take the most pressing one. That is one with little room to waste and few
///    blocks that could lie on its floor, and which has often run out of room in earlier runs.
/// 2. Among those blocks, take the one with the highest score. A block scores for its size and length, for
///    fitting closely between the valley's walls, and for having often been left over at a dead end.
class Branching {
public:
    struct Choice {
        enum Kind : std::int8_t {
            Try,        ///< Place the block, and if that fails postpone it.
            Forced,     ///< If there is a solution, there is one with the block placed here.
            LookAgain,  ///< A waiting block must lie higher than was known, so the valleys have changed.
            DeadEnd,
        };
        Kind kind = DeadEnd;
        BlockIndex block;
    };

    Branching(const SearchSpace& space, Effort& effort);

    /// Takes the next preference in turn for the blocks of `part`, with a little seeded noise.
    void restart(Lifetime part);

    Choice choose(PartialPlacement& state, Lifetime part);
    void learnFromOverfull(const PartialPlacement& state, Moment moment);

private:
    struct Spot {
        Lifetime valley;
        Moment moment = 0;
        double ease = 0;  ///< The lower, the more pressing.
    };

    std::optional<Choice> countCandidates(PartialPlacement& state, Lifetime valley);
    void findPressingSpot(const PartialPlacement& state, Lifetime valley, std::optional<Spot>& best) const;
    [[nodiscard]] std::optional<BlockIndex> spanningBlock(const PartialPlacement& state, Lifetime part) const;
    [[nodiscard]] BlockIndex bestBlockFor(const PartialPlacement& state, const Spot& spot,
                                          Lifetime part) const;

    const SearchSpace& space_;
    Effort& effort_;
    std::size_t restarts_ = 0;
    std::mt19937 noise_{1};
    IndexedVector<BlockIndex, double> scores_;
    IndexedVector<BlockIndex, double> timesLeftOver_;
    std::vector<double> timesOverfull_;
    std::vector<std::int32_t> candidateSteps_;  ///< How the number of candidates changes at each moment.
};

}  // namespace arenascope::planners
