#include "core/planning/planners/branching.h"

#include <array>

#include "core/planning/planners/priorities.h"

namespace arenascope::planners {
namespace {

// These values were tuned on MiniMalloc's eleven "challenging" problems. A score counts in doublings: one
// point is worth about as much as a lifetime that is twice as long.

/// Every other run ignores the record of overfull moments. The list has an odd length, so that each
/// preference is tried both with and without that record.
constexpr std::array restartPreferences{Preference{0.7, 0.2, 100}, Preference{0.01, 0.7, 0},
                                        Preference{0.7, 0.7, 0}, Preference{0.7, 0.2, 100},
                                        Preference{0.7, 0.01, 0}};
/// Enough to swap blocks of similar scores, so that a restart does not repeat an earlier run.
constexpr double noiseRange = 0.8;
/// The bonus of the block that was most often still unplaced when a moment ran out of room.
constexpr double leftOverWorth = 2;
/// The bonus for each side on which a block touches the valley's wall, or is level with its neighbour.
constexpr double snugSideWorth = 1;
/// Added to every slack. Otherwise all moments without slack would tie, whatever their number of candidates.
constexpr double baseSlack = 0.03;

constexpr Work workPerScore = 20;
constexpr Work workPerChoice = 100;

}  // namespace

Branching::Branching(const SearchSpace& space, Effort& effort)
    : space_(space),
      effort_(effort),
      scores_(space.size()),
      timesLeftOver_(space.size()),
      timesOverfull_(space.moments(), 1),
      candidateSteps_(space.moments() + 1) {}

void Branching::restart(Lifetime part) {
    const Preference preference = restartPreferences[restarts_++ % restartPreferences.size()];
    double mostLeftOver = 1;
    for (const BlockIndex block : space_.startingIn(part)) {
        mostLeftOver = std::max(mostLeftOver, timesLeftOver_[block]);
    }
    for (const BlockIndex block : space_.startingIn(part)) {
        scores_[block] = preference.scoreOf(space_[block].lifetime, space_[block].share) +
                         leftOverWorth * timesLeftOver_[block] / mostLeftOver +
                         noiseRange * static_cast<double>(noise_()) / std::mt19937::max();
        effort_.spend(workPerScore);
    }
}

Branching::Choice Branching::choose(PartialPlacement& state, Lifetime part) {
    effort_.spend(workPerChoice + Work{2} * part.length());
    std::optional<Spot> best;
    for (Lifetime level{part.first, part.first}; level.first <= part.last;
         level = {level.last + 1, level.last + 1}) {
        const Bytes floor = state.floor(level.first);
        while (level.last < part.last && state.floor(level.last + 1) == floor) {
            ++level.last;
        }
        if ((level.first > part.first && state.floor(level.first - 1) < floor) ||
            (level.last < part.last && state.floor(level.last + 1) < floor)) {
            continue;
        }
        if (const std::optional<Choice> settled = countCandidates(state, level)) {
            return *settled;
        }
        findPressingSpot(state, level, best);
    }
    if (!best) {
        return {};
    }
    if (const std::optional<BlockIndex> spanning =
            best->valley == part ? spanningBlock(state, part) : std::nullopt) {
        return {Choice::Forced, *spanning};
    }
    return {Choice::Try, bestBlockFor(state, *best, part)};
}

void Branching::learnFromOverfull(const PartialPlacement& state, Moment moment) {
    ++timesOverfull_[moment];
    for (const BlockIndex block : space_.aliveAt(moment)) {
        timesLeftOver_[block] += state.isPlaced(block) ? 0 : 1;
    }
    effort_.spend(std::ssize(space_.aliveAt(moment)));
}

/// Fills `candidateSteps_`, unless a waiting block on the valley's floor turns out to lie higher.
std::optional<Branching::Choice> Branching::countCandidates(PartialPlacement& state, Lifetime valley) {
    const Bytes floor = state.floor(valley.first);
    const IndexRange<BlockIndex> blocks = space_.startingIn(valley);
    effort_.spend(Work{3} * (valley.length() + blocks.past.value - blocks.first.value));
    std::fill_n(candidateSteps_.begin() + valley.first, valley.length() + 1, 0);
    bool risen = false;
    for (const BlockIndex block : blocks) {
        if (state.lowest(block) != floor) {
            continue;
        }
        if (!state.waits(block)) {
            ++candidateSteps_[space_[block].lifetime.first];
            --candidateSteps_[space_[block].lifetime.last + 1];
        } else if (state.reconsider(block)) {
            risen = risen || state.lowest(block) != floor;
        } else {
            return Choice{Choice::DeadEnd, {}};
        }
    }
    return risen ? std::optional(Choice{Choice::LookAgain, {}}) : std::nullopt;
}

void Branching::findPressingSpot(const PartialPlacement& state, Lifetime valley,
                                 std::optional<Spot>& best) const {
    // The record of overfull moments can mislead every later run, so every other run ignores it.
    const bool heedRecord = restarts_ % 2 == 1;
    std::int32_t candidates = 0;
    for (Moment moment = valley.first; moment <= valley.last; ++moment) {
        candidates += candidateSteps_[moment];
        const double ease =
            (state.slack(moment) + baseSlack) * candidates / (heedRecord ? timesOverfull_[moment] : 1);
        if (candidates > 0 && (!best || ease < best->ease)) {
            best = {valley, moment, ease};
        }
    }
}

/// On a level floor, a block that lives through the whole part can always go to the bottom.
std::optional<BlockIndex> Branching::spanningBlock(const PartialPlacement& state, Lifetime part) const {
    std::optional<BlockIndex> spanning;
    for (const BlockIndex block : space_.startingIn(part)) {
        if (state.isPlaced(block)) {
            continue;
        }
        if (state.lowest(block) != state.floor(part.first)) {
            return std::nullopt;
        }
        if (space_[block].slides && space_[block].lifetime == part) {
            spanning = block;
        }
    }
    return spanning;
}

BlockIndex Branching::bestBlockFor(const PartialPlacement& state, const Spot& spot, Lifetime part) const {
    const Bytes floor = state.floor(spot.moment);
    BlockIndex best;
    double bestScore = 0;
    for (const BlockIndex block : space_.aliveAt(spot.moment)) {
        if (state.lowest(block) != floor || state.waits(block)) {
            continue;
        }
        const Lifetime lifetime = space_[block].lifetime;
        const Bytes top = floor + space_[block].share.padded;
        const std::array snugSides{lifetime.first == spot.valley.first, lifetime.last == spot.valley.last,
                                   lifetime.first > part.first && state.floor(lifetime.first - 1) == top,
                                   lifetime.last < part.last && state.floor(lifetime.last + 1) == top};
        const double score =
            scores_[block] + snugSideWorth * static_cast<double>(std::ranges::count(snugSides, true));
        if (!best.valid() || score > bestScore) {
            best = block;
            bestScore = score;
        }
    }
    effort_.spend(2 * std::ssize(space_.aliveAt(spot.moment)));
    return best;
}

}  // namespace arenascope::planners
