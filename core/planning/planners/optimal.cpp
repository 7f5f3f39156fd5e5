#include "core/planning/planners/optimal.h"

#include <array>

#include "core/planning/planners/best_placement.h"
#include "core/planning/planners/exact_search.h"
#include "core/planning/planners/excerpt.h"
#include "core/planning/planners/interruptible.h"
#include "core/planning/planners/priorities.h"
#include "core/planning/planners/shared_placement.h"
#include "core/planning/planners/skyline.h"

namespace arenascope::planners {
namespace {

// The constants in this file were tuned on the problems that docs/performance.md names as tuned on.

/// How long a search may take: `work`, or the work of that many passes if that is more. On a million
/// buffers, nearly all that the search gains comes within the work of three passes.
struct Allowance {
    Work work = 0;
    int passes = 0;
};
/// About a quarter of a second, so that the window follows a change of options without a pause.
constexpr Allowance briefAllowance{100'000'000, 4};
/// About four seconds, for a user who has asked for the packing itself.
constexpr Allowance thoroughAllowance{2'000'000'000, 4};
/// About twenty seconds, since "undecided" is of no use to someone who asks whether a capacity is enough.
constexpr Allowance capacityAllowance{10'000'000'000, 16};
/// Some milliseconds, since a long problem has hundreds of peaks to lower.
constexpr Allowance excerptAllowance{4'000'000, 12};

/// The first turn is short, so that an easy problem is not kept waiting for the method that solves it.
constexpr Work firstTurnWork = 2'000'000;
/// Under a time limit the turns keep doubling; this keeps their work from overflowing.
constexpr Work longestTurnWork = Work{1} << 50;
/// Half the brief allowance, so that a large problem leaves some work for the other methods.
constexpr Work quickPassesWork = 50'000'000;
/// The exact search keeps four bytes for each moment of each life. Past this it would not decide anything.
constexpr std::int64_t largestSearchSpace = 6'000'000;
/// Each height that stays undecided costs a whole turn's work.
constexpr int undecidedHeightsPerTurn = 3;
/// Beyond this the other planners take many seconds, and hardly ever beat the skyline.
constexpr std::size_t mostItemsForOtherPlanners = 250'000;

/// Filling the lowest gaps takes time in proportion to the holes among the live items. With tens of thousands
/// alive that comes to minutes, so such a pass is given up after about half a second plus some microseconds
/// for each item, which is several times what it takes on a network.
constexpr Work mostGapWork = 200'000'000;
constexpr Work mostGapWorkPerItem = 4000;

/// The first is the best on most problems. The others win on some, so all are tried in turn.
constexpr std::array passPreferences{Preference{1, 0.5, 100}, Preference{1, 1, 0}, Preference{1, 0.3, 30},
                                     Preference{1, 1, 100}, Preference{0.001, 1, 0}};

/// The settings of one search.
struct Approach {
    Allowance usual;
    Allowance forCapacity;  ///< Applies if there is a capacity, and the lower bound does not rule it out.
    bool skyline = false;   ///< Otherwise the passes fill the lowest gaps.
    const Effort* ofWhole = nullptr;  ///< Set if the problem is an excerpt of a larger one.
    OnImprovement onImprovement;
};

/// An estimate, from timing both kinds of pass.
Work workOfPass(const Timeline& timeline, bool skyline) {
    constexpr Work perItem = 800;
    constexpr Work perConflict = 30;
    // Where very many items are alive together, most of their address ranges merge, and cost nothing more.
    constexpr std::int64_t mostConflictsPerItem = 100;
    const std::int64_t items = std::ssize(timeline.lifetimes);
    return perItem * items +
           (skyline ? 0 : perConflict * std::min(timeline.conflicts, mostConflictsPerItem * items));
}

class OptimalPlanner {
public:
    OptimalPlanner(const Problem& problem, const std::stop_token& stop, const Approach& approach)
        : problem_(problem),
          isExcerpt_(approach.ofWhole != nullptr),
          timeline_(problem),
          load_(problem, timeline_),
          proved_(load_.lowerBound),
          passWork_(workOfPass(timeline_, approach.skyline)),
          effort_(effortFor(approach, stop)),
          best_(problem, [this, tell = approach.onImprovement](Bytes height) {
              if (tell) {
                  tell(height, load_.lowerBound);
              }
          }) {
        if (approach.skyline) {
            skyline_.emplace(problem, timeline_, Skyline::Pins::AreTheGround);
        }
    }

    Placement run(const Observer& observer) {
        tryQuickPasses();
        for (Work turn = firstTurnWork; !finished() && effort_.allows(passWork_);
             turn = std::min(2 * turn, longestTurnWork)) {
            constexpr int turnsForPeaks = 4;  // On long problems this is the method that gains the most.
            mendPeaks(turnsForPeaks * turn);
            repeatPasses(turn);
            searchExactly(turn);
        }
        if (observer) {
            best_.replay(observer);
        }
        return {best_.offsets(), proved_};
    }

private:
    [[nodiscard]] Effort effortFor(const Approach& approach, const std::stop_token& stop) const {
        const Allowance allowance = capacityIsOpen() ? approach.forCapacity : approach.usual;
        const Work work = std::max(allowance.work, allowance.passes * passWork_);
        return isExcerpt_ ? approach.ofWhole->shareOfAtMost(work) : Effort(work, problem_.timeLimit, stop);
    }
    [[nodiscard]] Effort effortForGaps() const {
        return effort_.partOfAtMost(mostGapWork + mostGapWorkPerItem * std::ssize(problem_.items));
    }
    [[nodiscard]] bool capacityIsOpen() const { return problem_.capacity && *problem_.capacity >= proved_; }
    [[nodiscard]] Bytes goal() const { return std::max(proved_, problem_.capacity.value_or(0_B)); }

    /// A search that has ruled out the capacity is finished too, since that answers the question.
    [[nodiscard]] bool finished() const {
        const bool ruledOut =
            problem_.capacity && *problem_.capacity >= load_.lowerBound && !capacityIsOpen();
        return best_.height() <= goal() || ruledOut || effort_.interrupted();
    }

    ItemOffsets offerSkylinePass(const std::vector<ItemIndex>& order) {
        effort_.spend(passWork_);
        ItemOffsets offsets = skyline_->place(order, {});
        best_.offer(offsets,
                    [this, order](const Observer& observer) { return skyline_->place(order, observer); });
        return offsets;
    }

    /// Nothing if it was given up.
    std::optional<ItemOffsets> offerLowestGapPass(std::vector<ItemIndex> order, std::string_view turn) {
        effort_.spend(passWork_);
        const LowestGapPass pass{std::move(order), turn, 0_B, true};
        std::optional<ItemOffsets> offsets = tryLowestGaps(problem_, timeline_, pass, effortForGaps());
        if (offsets) {
            best_.offer(*offsets, [this, pass](const Observer& observer) {
                return placeInLowestGaps(problem_, timeline_, pass, observer).offsets;
            });
        }
        return offsets;
    }

    /// Makes one pass with the next preference, and promotes the items that stuck out in it.
    void tryAndLearn() {
        const std::size_t next = passes_++ % passPreferences.size();
        if (next == priorities_.size()) {
            priorities_.emplace_back(timeline_, load_, passPreferences[next]);
        }
        const std::vector<ItemIndex>& order = priorities_[next].order();
        std::optional<ItemOffsets> offsets;
        if (!skyline_) {
            offsets = offerLowestGapPass(order, "It has the highest priority of those that are left.");
        }
        if (!skyline_ && !offsets) {
            // Filling gaps takes too long on this problem, so the skyline takes over for good.
            skyline_.emplace(problem_, timeline_, Skyline::Pins::AreInTheWay);
            passWork_ = workOfPass(timeline_, true);
            gapsAreTooSlow_ = true;
        }
        priorities_[next].promoteAbove(goal(), problem_, offsets ? *offsets : offerSkylinePass(order));
    }

    void tryQuickPasses() {
        do {
            tryAndLearn();
        } while (!finished() && passes_ < passPreferences.size() && effort_.spent() < quickPassesWork);
        for (const Planner planner : {Planner::Greedy, Planner::Wic, Planner::FirstFit}) {
            if (finished() || isExcerpt_ || gapsAreTooSlow_ ||
                problem_.items.size() > mostItemsForOtherPlanners) {
                return;
            }
            effort_.spend(passWork_);
            const std::optional<ItemOffsets> offsets =
                tryToPlace(planner, problem_, timeline_, effortForGaps());
            gapsAreTooSlow_ = !offsets;
            if (offsets) {
                best_.offer(*offsets, [this, planner](const Observer& observer) {
                    return place(planner, problem_, observer).offsets;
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

    /// On a long problem, repeating the whole pass lowers some peaks and raises others, so the peaks are
    /// solved one by one. A peak that cannot be lowered is tried again with twice as much of its
    /// surroundings.
    void mendPeaks(Work allowed) {
        // An excerpt reaches past most of the lifetimes at the peak, or too few items would be free to move.
        constexpr std::int64_t leastMargin = 16;
        // With a longer reach to both sides, an excerpt would cover over a quarter of the problem.
        constexpr std::int64_t leastReachesInProblem = 8;
        const Work stopAt = effort_.spent() + allowed;
        const std::int64_t crowd =
            timeline_.conflicts / std::max<std::int64_t>(std::ssize(problem_.items), 1);
        const std::int64_t leastReach = leastMargin + crowd;
        while (!isExcerpt_ && !finished() && effort_.spent() < stopAt && effort_.allows(0) &&
               leastReachesInProblem * (leastReach << widenings_) < timeline_.moments) {
            widenings_ =
                lowerPeak(static_cast<Moment>(leastReach << widenings_)) ? widenings_ / 2 : widenings_ + 1;
        }
    }

    bool lowerPeak(Moment reach) {
        const Lifetime peak = timeline_.lifetimes[best_.topmostItem()];
        Excerpt excerpt(problem_, timeline_, best_.offsets(), {peak.first - reach, peak.last + reach},
                        skyline_ ? Excerpt::Shape::Funnel : Excerpt::Shape::Band);
        constexpr Work workToCutPerItem = 8;
        effort_.spend(workToCutPerItem * std::ssize(problem_.items));
        // An excerpt of more than a quarter of the items costs as much as passes over the whole.
        constexpr std::size_t leastExcerptsInProblem = 4;
        if (leastExcerptsInProblem * excerpt.problem.items.size() > problem_.items.size()) {
            return false;
        }
        excerpt.problem.capacity = goal() + (best_.height() - goal()) / 2;
        OptimalPlanner planner(excerpt.problem, {},
                               {excerptAllowance, excerptAllowance, skyline_.has_value(), &effort_, {}});
        const Placement placement = planner.run({});
        effort_.spend(planner.effort_.spent());
        const bool lower = planner.best_.height() < best_.height();
        if (lower) {
            best_.amend([&](ItemOffsets& offsets) { excerpt.copyBack(placement.offsets, offsets); });
        }
        return lower;
    }

    /// First asks whether the goal can be met. Then it bisects between the highest undecided height and the
    /// best placement. Its last question is whether anything at all is smaller than the best.
    void searchExactly(Work allowed) {
        // A turn that is too short to place every block once cannot find anything.
        constexpr Work workPerMomentOfLifetime = 8;
        // Meeting the goal ends the search, and with a capacity nothing else is of interest.
        constexpr int turnsForBound = 2;
        constexpr int turnsForCapacity = 8;
        const std::int64_t size = SearchSpace::sizeFor(timeline_);
        if (finished() || size > largestSearchSpace || allowed < workPerMomentOfLifetime * size + passWork_) {
            return;
        }
        searchUnder(goal(), (capacityIsOpen() ? turnsForCapacity : turnsForBound) * allowed);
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
            return offerLowestGapPass(std::move(answer.order),
                                      "It is next in the order that the exact search found.")
                .has_value();
        }
        return answer.outcome != ExactSearch::Outcome::Undecided;
    }

    const Problem& problem_;
    bool isExcerpt_;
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
    bool gapsAreTooSlow_ = false;
};

}  // namespace

Placement placeOptimal(const Problem& problem, const Observer& observer, const std::stop_token& stop,
                       Patience patience, const OnImprovement& onImprovement) {
    if (!problem.ties.empty() || !problem.stays.empty()) {
        return placeSharing(problem, stop);
    }
    const bool thorough = patience == Patience::Thorough && !problem.capacity;
    const bool skyline = std::ranges::none_of(
        problem.items, [](const Item& item) { return item.pinned || !item.overlaps.empty(); });
    const Approach approach{thorough ? thoroughAllowance : briefAllowance, capacityAllowance, skyline,
                            nullptr, onImprovement};
    return OptimalPlanner(problem, stop, approach).run(observer);
}

}  // namespace arenascope::planners
