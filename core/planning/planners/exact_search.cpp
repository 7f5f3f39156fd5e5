#include "core/planning/planners/exact_search.h"

#include <bit>

namespace arenascope::planners {
namespace {

/// An early wrong choice is seldom undone by backtracking, so a run gives up soon and starts afresh.
constexpr std::int64_t deadEndsInShortestRun = 100;

/// Luby's 1, 1, 2, 1, 1, 2, 4, ..., which gives short and long runs the same share of the work. `run` counts
/// from 1.
std::int64_t runLength(std::uint64_t run) {
    while (!std::has_single_bit(run + 1)) {
        run -= std::bit_floor(run) - 1;
    }
    return static_cast<std::int64_t>(std::bit_floor(run));
}

}  // namespace

ExactSearch::ExactSearch(const Problem& problem, const Timeline& timeline, const Load& load, Effort& effort)
    : space_(problem, timeline, load), effort_(effort), branching_(space_, effort) {}

ExactSearch::Answer ExactSearch::fitUnder(Bytes ceiling, Work allowed) {
    stopAt_ = effort_.spent() + allowed;
    PartialPlacement state(space_, ceiling, effort_);
    Lifetime rest{0, space_.moments() - 1};
    while (const std::optional<Lifetime> part = state.firstOpenPart(rest)) {
        if (const Outcome outcome = solvePart(state, *part); outcome != Outcome::Fits) {
            return {outcome, {}};
        }
        rest.first = part->last + 1;
    }
    Answer answer{Outcome::Fits, space_.emptyItems()};
    std::ranges::transform(state.placed(), std::back_inserter(answer.order),
                           [&](BlockIndex block) { return space_[block].item; });
    return answer;
}

ExactSearch::Outcome ExactSearch::solvePart(PartialPlacement& state, Lifetime part) {
    const PartialPlacement::Mark start = state.mark();
    Outcome outcome = Outcome::Undecided;
    for (std::uint64_t run = 1; outcome == Outcome::Undecided && mayGoOn(); ++run) {
        state.undoTo(start);
        branching_.restart(part);
        outcome = runOnce(state, part, deadEndsInShortestRun * runLength(run));
    }
    return outcome;
}

ExactSearch::Outcome ExactSearch::runOnce(PartialPlacement& state, Lifetime whole,
                                          std::int64_t deadEndsAllowed) {
    frames_.clear();
    current_ = -1;
    while (const std::optional<Lifetime> part = nextPart(state, whole)) {
        if (deadEndsAllowed <= 0 || !mayGoOn()) {
            return Outcome::Undecided;
        }
        for (bool open = stepDown(state, *part); !open; open = stepBack(state)) {
            if (current_ < 0) {
                return Outcome::Impossible;
            }
            --deadEndsAllowed;
        }
    }
    return Outcome::Fits;
}

std::optional<Lifetime> ExactSearch::nextPart(const PartialPlacement& state, Lifetime whole) {
    for (; current_ >= 0; current_ = frames_[current_].parent) {
        if (const std::optional<Lifetime> part = state.firstOpenPart(frames_[current_].part)) {
            return part;
        }
    }
    return state.firstOpenPart(whole);
}

bool ExactSearch::stepDown(PartialPlacement& state, Lifetime part) {
    const Branching::Choice choice = branching_.choose(state, part);
    if (!choice.block.valid()) {
        return choice.kind == Branching::Choice::LookAgain;
    }
    frames_.push_back({choice, part, state.mark(), current_});
    current_ = static_cast<std::int32_t>(frames_.size()) - 1;
    return state.place(choice.block);
}

/// Takes back the current frame, and with it any parts that it split off and that were solved.
bool ExactSearch::stepBack(PartialPlacement& state) {
    if (const std::optional<Moment> overfull = state.takeOverfullMoment()) {
        branching_.learnFromOverfull(state, *overfull);
    }
    const Frame frame = frames_[current_];
    frames_.resize(current_);
    current_ = frame.parent;
    state.undoTo(frame.before);
    return frame.choice.kind == Branching::Choice::Try && state.postpone(frame.choice.block);
}

}  // namespace arenascope::planners
