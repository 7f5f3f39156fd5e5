#include "core/planning/search/recompute_search.h"

#include <algorithm>
#include <array>

#include "core/ir/side_effects.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/search/order_problem.h"

namespace arenascope {
namespace {

/// Counted in operators looked at. It is some tens of milliseconds, and lets a network of 500 operators try
/// each move about once.
constexpr std::int64_t workPerDescent = 600'000;
/// Each seed costs a descent, and the best result seldom comes from a seed that starts far behind.
constexpr std::size_t seedsToImprove = 4;
/// Some seeds keep only the results that are at most such a part of the largest, since those are cheap to
/// keep.
constexpr std::array smallPartsOfLargest{2, 4, 8, 16, 32};

/// With repeats, the steps of a pass may grow with the square of this.
constexpr std::size_t mostRepeatedOperators = 600;

}  // namespace

RecomputeSearch::RecomputeSearch(const Model& model, const PlanOptions& options, std::stop_token stop)
    : agenda_(model, options), scorer_(agenda_, roundsOf(options) > 1), stop_(std::move(stop)) {
    const Graph& graph = agenda_.training.graph;
    for (const OperatorIndex op :
         IndexRange<OperatorIndex>{agenda_.firstWhole, agenda_.training.lossOperator}) {
        if (!hasSideEffects(graph, graph.operators[op]) && scorer_.resultBytes(op) > 0_B) {
            candidates_.push_back(op);
        }
    }
    lowest_ = none_ = scored(RecomputedOperators(graph.operators.size()));
    for (Choice& seed : seeds()) {
        Choice improved = descend(std::move(seed), 0_B);
        if (improved.score.peak < lowest_.score.peak) {
            lowest_ = std::move(improved);
        }
    }
    lowest_ = prune(lowest_, lowest_.score.peak);
}

RecomputedOperators RecomputeSearch::toSave(Bytes saving) {
    const Bytes allowed = none_.score.peak - saving;
    if (lowest_.score.peak > allowed) {
        return lowest();
    }
    const Choice fromMost = prune(lowest_, allowed);
    const Choice fromNone = prune(descend(none_, allowed), allowed);
    const bool cheaper =
        fromNone.score.peak <= allowed && fromNone.score.extraWork < fromMost.score.extraWork;
    return (cheaper ? fromNone : fromMost).recomputed;
}

void RecomputeSearch::allowRepeats() {
    mayRepeat_ = candidates_.size() <= mostRepeatedOperators;
    if (!mayRepeat_ || candidates_.empty()) {
        return;
    }
    const Bytes largest = scorer_.resultBytes(
        std::ranges::max(candidates_, {}, [&](OperatorIndex op) { return scorer_.resultBytes(op); }));
    // Each seed lets only the results wait that are at most some part of the largest.
    std::vector<Choice> found{lowest_};
    for (const int parts : smallPartsOfLargest) {
        RecomputedOperators recomputed = lowest_.recomputed;
        for (const OperatorIndex op : candidates_) {
            recomputed[op] = scorer_.resultBytes(op) > largest / parts ? Recomputed::Often : recomputed[op];
        }
        found.push_back(scored(std::move(recomputed)));
    }
    for (Choice& seed : found) {
        if (Choice improved = descend(std::move(seed), 0_B); improved.score.peak < lowest_.score.peak) {
            lowest_ = std::move(improved);
        }
    }
    lowest_ = prune(lowest_, lowest_.score.peak);
}

RecomputeSearch::Choice RecomputeSearch::scored(RecomputedOperators recomputed) {
    const AgendaScorer::Score score = scorer_.scoreOf(recomputed);
    workLeft_ -= std::max<std::int64_t>(std::ssize(recomputed), score.steps / 2);
    return {std::move(recomputed), score};
}

std::vector<RecomputeSearch::Choice> RecomputeSearch::seeds() {
    Bytes total;
    Bytes largest;
    for (const OperatorIndex op : candidates_) {
        total += scorer_.resultBytes(op);
        largest = std::max(largest, scorer_.resultBytes(op));
    }
    std::vector<Choice> found;
    // A seed keeps a result whenever `length` bytes of results have gone by, and also every result of at most
    // `small` bytes. It recomputes the others.
    const auto addSeed = [&](Bytes length, Bytes small) {
        RecomputedOperators recomputed(none_.recomputed.size());
        Bytes segment;
        for (const OperatorIndex op : candidates_) {
            segment += scorer_.resultBytes(op);
            const bool kept = segment > length || scorer_.resultBytes(op) <= small;
            recomputed[op] = kept ? Recomputed::Never : Recomputed::Once;
            segment = kept ? 0_B : segment;
        }
        found.push_back(scored(std::move(recomputed)));
    };
    // The best length is not known in advance, so each one tried is two thirds of the one before.
    for (Bytes length = total / 2; length > largest / 2 && !stop_.stop_requested(); length = length * 2 / 3) {
        addSeed(length, 0_B);
    }
    for (const int parts : smallPartsOfLargest) {
        addSeed(total, largest / parts);
    }
    std::ranges::stable_sort(found, {}, [](const Choice& choice) { return choice.score.peak; });
    found.resize(std::min(found.size(), seedsToImprove));
    found.push_back(none_);
    return found;
}

/// Makes every move that lowers the pressure, until none does. A move switches one operator between kept and
/// recomputed, or two neighbours at once, which shifts the border of a segment.
RecomputeSearch::Choice RecomputeSearch::descend(Choice choice, Bytes enough) {
    workLeft_ = workPerDescent;
    Choice best = choice;
    for (bool moved = true; moved;) {
        moved = false;
        const std::size_t switches = std::max<std::size_t>(2 * candidates_.size(), 1) - 1;
        for (std::size_t move = 0; move < switches + (mayRepeat_ ? candidates_.size() : 0); ++move) {
            if (exhausted() || best.score.peak <= enough) {
                return best;
            }
            RecomputedOperators changed = choice.recomputed;
            for (std::size_t position = move / 2; move < switches && position <= (move + 1) / 2; ++position) {
                Recomputed& state = changed[candidates_[position]];
                state = state == Recomputed::Never ? Recomputed::Once : Recomputed::Never;
            }
            if (move >= switches) {
                Recomputed& state = changed[candidates_[move - switches]];
                state = state == Recomputed::Often ? Recomputed::Once : Recomputed::Often;
            }
            if (Choice next = scored(std::move(changed)); next.score.pressure < choice.score.pressure) {
                choice = std::move(next);
                best = choice.score.peak < best.score.peak ? choice : best;
                moved = true;
            }
        }
    }
    return best;
}

/// Stops recomputing operators as long as the peak stays within `allowed`. It tries long runs of operators
/// first, and then single ones, starting with those that cost the most work.
RecomputeSearch::Choice RecomputeSearch::prune(Choice choice, Bytes allowed) {
    workLeft_ = 2 * workPerDescent;
    const auto tryKeeping = [&](std::span<const OperatorIndex> operators,
                                Recomputed state = Recomputed::Never) {
        RecomputedOperators fewer = choice.recomputed;
        for (const OperatorIndex op : operators) {
            fewer[op] = std::min(fewer[op], state);
        }
        if (fewer == choice.recomputed) {
            return false;
        }
        Choice next = scored(std::move(fewer));
        const bool holds = next.score.peak <= allowed;
        if (holds) {
            choice = std::move(next);
        }
        return holds;
    };
    std::size_t past = candidates_.size();
    for (std::size_t length = past / 2; length > 1 && !exhausted(); length /= 2) {
        past -= tryKeeping(std::span(candidates_).subspan(past - length, length)) ? length : 0;
    }
    std::vector<OperatorIndex> byWork = candidates_;
    std::ranges::stable_sort(byWork, std::greater{}, [&](OperatorIndex op) { return scorer_.work(op); });
    for (bool pruned = true; pruned;) {
        pruned = false;
        for (const OperatorIndex op : byWork) {
            pruned = (choice.recomputed[op] != Recomputed::Never && !exhausted() &&
                      (tryKeeping({&op, 1}) || tryKeeping({&op, 1}, Recomputed::Once))) ||
                     pruned;
        }
    }
    return choice;
}

}  // namespace arenascope
