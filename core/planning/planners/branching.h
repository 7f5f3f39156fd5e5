#pragma once

#include <random>

#include "core/planning/planners/partial_placement.h"

namespace arenascope::planners {

/// Chooses the block that the exact search tries next. Any choice keeps the search exact; a good one makes it
/// quick.
///
/// A valley is a level stretch of the floor between higher ones. Of all moments in valleys, the most pressing
/// has little slack, few blocks that could lie on its floor, and a record of running out of room. Of those
/// blocks, the best is preferred by its shape, fits snugly between the valley's walls, and has often been
/// left over.
class Branching {
public:
    struct Choice {
        enum Kind : std::int8_t {
            Try,        ///< Place the block, and if that fails postpone it.
            Forced,     ///< If anything works, then placing the block does.
            LookAgain,  ///< A waiting block has risen, and the valleys with it.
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
