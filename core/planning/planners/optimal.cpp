#include "core/planning/planners/optimal.h"

#include <array>

#include "core/planning/planners/best_placement.h"
#include "core/planning/planners/exact_search.h"
#include "core/planning/planners/excerpt.h"
#include "core/planning/planners/first_fit.h"
#include "core/planning/planners/greedy.h"
#include "core/planning/planners/lowest_gap.h"
#include "core/planning/planners/priorities.h"
#include "core/planning/planners/skyline.h"
#include "core/planning/planners/wic.h"

namespace arenascope::planners {
namespace {

/// So much work, but on a large problem enough for so many passes.
struct Allowance {
    Work work = 0;
    int passes = 0;
};
constexpr Allowance briefAllowance{100'000'000, 6};
constexpr Allowance thoroughAllowance{2'000'000'000, 8};
constexpr Allowance capacityAllowance{10'000'000'000, 16};
constexpr Allowance excerptAllowance{4'000'000, 12};

constexpr Work firstTurnWork = 2'000'000;
constexpr Work longestTurnWork = Work{1} << 50;
constexpr Work quickPassesWork = 50'000'000;
constexpr std::int64_t largestSearchSpace = 6'000'000;
constexpr int undecidedHeightsPerTurn = 3;
/// Beyond this the other planners take many seconds, and hardly ever beat the skyline.
constexpr std::size_t mostItemsForOtherPlanners = 250'000;

constexpr std::array passPreferences{Preference{1, 0.5, 100}, Preference{1, 1, 0}, Preference{1, 0.3, 30},
                                     Preference{1, 1, 100}, Preference{0.001, 1, 0}};

/// How a problem is gone about.
struct Approach {
    Allowance usual;
    Allowance forCapacity;  ///< If the lower bound does not rule it out.
    bool skyline = false;   ///< Else the passes fill the lowest gaps.
    bool excerpt = false;
};

Work workOfPass(const Timeline& timeline, const Approach& approach) {
    constexpr Work perItem = 800;
    constexpr Work perConflict = 30;
    return perItem * std::ssize(timeline.lives) + (approach.skyline ? 0 : perConflict * timeline.conflicts);
}

class OptimalPlanner {
public:
    OptimalPlanner(const Problem& problem, const std::stop_token& stop, const Approach& approach)
        : problem_(problem),
          isExcerpt_(approach.excerpt),
          stop_(stop),
          timeline_(problem),
          load_(problem, timeline_),
          proved_(load_.lowerBound),
          passWork_(workOfPass(timeline_, approach)),
          effort_(workIn(capacityIsOpen() ? approach.forCapacity : approach.usual), problem.timeLimit, stop),
          best_(problem) {
        if (approach.skyline) {
            skyline_.emplace(problem, timeline_);
        }
    }

    Placement run(const Observer& observer) {
        tryQuickPasses();
        for (Work turn = firstTurnWork; !finished() && effort_.allows(passWork_);
             turn = std::min(2 * turn, longestTurnWork)) {
            mendPeaks(4 * turn);
            repeatPasses(turn);
            searchExactly(turn);
        }
        if (observer) {
            best_.replay(observer);
        }
        return {best_.offsets(), proved_};
    }

private:
    [[nodiscard]] Work workIn(Allowance allowance) const {
        return std::max(allowance.work, allowance.passes * passWork_);
    }
    [[nodiscard]] bool capacityIsOpen() const { return problem_.capacity && *problem_.capacity >= proved_; }
    [[nodiscard]] Bytes goal() const { return std::max(proved_, problem_.capacity.value_or(0_B)); }

    /// Also once the search has ruled out the capacity, which answers the question.
    [[nodiscard]] bool finished() const {
        const bool ruledOut =
            problem_.capacity && *problem_.capacity >= load_.lowerBound && !capacityIsOpen();
        return best_.height() <= goal() || ruledOut || effort_.interrupted();
    }

    ItemOffsets tryPass(const Pass& pass) {
        effort_.spend(passWork_);
        return best_.offer(pass);
    }

    Pass skylinePass(const std::vector<ItemIndex>& order) {
        return [this, order](const Observer& observer) { return skyline_->place(order, observer); };
    }

    Pass lowestGapPass(std::vector<ItemIndex> order, std::string_view turn) {
        return [this, pass = LowestGapPass{std::move(order), turn, 0_B, true}](const Observer& observer) {
            return placeInLowestGaps(problem_, timeline_, pass, observer).offsets;
        };
    }

    /// Takes the preferences in turn.
    void tryAndLearn() {
        const std::size_t next = passes_++ % passPreferences.size();
        if (next == priorities_.size()) {
            priorities_.emplace_back(timeline_, load_, passPreferences[next]);
        }
        const std::vector<ItemIndex>& order = priorities_[next].order();
        const Pass pass = skyline_
                              ? skylinePass(order)
                              : lowestGapPass(order, "It has the highest priority of those that are left.");
        priorities_[next].promoteAbove(goal(), problem_, tryPass(pass));
    }

    void tryQuickPasses() {
        do {
            tryAndLearn();
        } while (!finished() && passes_ < passPreferences.size() && effort_.spent() < quickPassesWork);
        for (const auto planner : {placeGreedy, placeWic, placeFirstFit}) {
            if (!finished() && !isExcerpt_ && problem_.items.size() <= mostItemsForOtherPlanners) {
                tryPass([this, planner](const Observer& observer) {
                    return planner(problem_, observer).offsets;
                });
            }
        }
    }

    void repeatPasses(Work allowed) {
        for (Work left = allowed; left >= passWork_ && !finished() && effort_.allows(passWork_);
             left -= passWork_) {
            tryAndLearn();
        }
    }

    /// In a long problem a new pass spoils as many peaks as it mends, so they are solved one by one. A peak
    /// that does not yield is tried again with more of its surroundings.
    void mendPeaks(Work allowed) {
        const Work stopAt = effort_.spent() + allowed;
        const std::int64_t crowd =
            timeline_.conflicts / std::max<std::int64_t>(std::ssize(problem_.items), 1);
        const std::int64_t leastReach = 16 + crowd;
        while (!isExcerpt_ && !finished() && effort_.spent() < stopAt && effort_.allows(0) &&
               8 * (leastReach << widenings_) < timeline_.moments) {
            widenings_ =
                lowerPeak(static_cast<Moment>(leastReach << widenings_)) ? widenings_ / 2 : widenings_ + 1;
        }
    }

    bool lowerPeak(Moment reach) {
        const Lifetime peak = timeline_.lives[best_.topmostItem()];
        Excerpt excerpt(problem_, timeline_, best_.offsets(), {peak.first - reach, peak.last + reach},
                        skyline_ ? Excerpt::Shape::Funnel : Excerpt::Shape::Band);
        effort_.spend(8 * std::ssize(problem_.items));
        if (4 * excerpt.problem.items.size() > problem_.items.size()) {
            return false;
        }
        excerpt.problem.capacity = goal() + (best_.height() - goal()) / 2;
        OptimalPlanner planner(excerpt.problem, stop_,
                               {excerptAllowance, excerptAllowance, skyline_.has_value(), true});
        const Placement placement = planner.run({});
        effort_.spend(planner.effort_.spent());
        const bool lower = planner.best_.height() < best_.height();
        if (lower) {
            best_.amend([&](ItemOffsets& offsets) { excerpt.copyBack(placement.offsets, offsets); });
        }
        return lower;
    }

    /// Asks for the goal, then halves the range between what is undecided and the best, and ends just below
    /// the best.
    void searchExactly(Work allowed) {
        const std::int64_t size = SearchSpace::sizeFor(timeline_);
        if (finished() || size > largestSearchSpace || allowed < 8 * size + passWork_) {
            return;
        }
        searchUnder(goal(), (capacityIsOpen() ? 8 : 2) * allowed);
        Bytes undecided = goal();
        for (int left = capacityIsOpen() ? 1 : undecidedHeightsPerTurn;
             left > 0 && !finished() && effort_.allows(0);) {
            undecided = goal() < undecided && undecided < best_.height() ? undecided : goal();
            const Bytes ceiling =
                left == 1 ? best_.height() - 1_B : undecided + (best_.height() - undecided) / 2;
            if (!searchUnder(ceiling, allowed)) {
                undecided = ceiling;
                --left;
            }
        }
    }

    /// False if it stays undecided.
    bool searchUnder(Bytes ceiling, Work allowed) {
        if (!search_) {
            search_.emplace(problem_, timeline_, load_, effort_);
        }
        ExactSearch::Answer answer = search_->fitUnder(ceiling, allowed);
        if (answer.outcome == ExactSearch::Outcome::Impossible) {
            proved_ = ceiling + 1_B;
        } else if (answer.outcome == ExactSearch::Outcome::Fits) {
            tryPass(lowestGapPass(std::move(answer.order),
                                  "It is next in the order that the exact search found."));
        }
        return answer.outcome != ExactSearch::Outcome::Undecided;
    }

    const Problem& problem_;
    bool isExcerpt_;
    std::stop_token stop_;
    Timeline timeline_;
    Load load_;
    Bytes proved_;
    Work passWork_;
    Effort effort_;
    BestPlacement best_;
    std::optional<Skyline> skyline_;
    std::optional<ExactSearch> search_;
    std::vector<Priorities> priorities_;
    std::size_t passes_ = 0;
    int widenings_ = 0;
};

}  // namespace

Placement placeOptimal(const Problem& problem, const Observer& observer, const std::stop_token& stop,
                       Patience patience) {
    const bool thorough = patience == Patience::Thorough && !problem.capacity;
    const bool skyline = std::ranges::none_of(
        problem.items, [](const Item& item) { return item.pinned || !item.overlaps.empty(); });
    const Approach approach{thorough ? thoroughAllowance : briefAllowance, capacityAllowance, skyline};
    return OptimalPlanner(problem, stop, approach).run(observer);
}

}  // namespace arenascope::planners
