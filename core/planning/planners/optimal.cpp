#include "core/planning/planners/optimal.h"

#include <array>

#include "core/planning/planners/exact_search.h"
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
constexpr Allowance briefAllowance{100'000'000, 2};
constexpr Allowance thoroughAllowance{2'000'000'000, 6};
constexpr Allowance capacityAllowance{10'000'000'000, 16};

constexpr Work firstTurnWork = 2'000'000;
constexpr std::int64_t largestSearchSpace = 6'000'000;
constexpr int undecidedHeightsPerTurn = 3;
/// Beyond this the other planners take many seconds, and hardly ever beat the skyline.
constexpr std::size_t mostItemsForOtherPlanners = 250'000;

constexpr std::array passPreferences{Preference{1, 0.5, 100}, Preference{1, 1, 0}, Preference{1, 0.3, 30},
                                     Preference{1, 1, 100}, Preference{0.001, 1, 0}};

/// One way to place all items. It can be run again, for an observer.
using Pass = std::function<ItemOffsets(const Observer&)>;

bool suitsSkyline(const Problem& problem) {
    return std::ranges::none_of(problem.items, [](const Item& item) { return item.pinned || !item.overlaps.empty(); });
}

Work workOfPass(const Problem& problem, const Timeline& timeline) {
    constexpr Work perItem = 800;
    constexpr Work perConflict = 30;
    const Work items = perItem * std::ssize(problem.items);
    return suitsSkyline(problem) ? items : items + perConflict * timeline.conflicts;
}

class OptimalPlanner {
public:
    OptimalPlanner(const Problem& problem, const std::stop_token& stop, Patience patience)
        : problem_(problem),
          timeline_(problem),
          load_(problem, timeline_),
          proved_(load_.lowerBound),
          passWork_(workOfPass(problem, timeline_)),
          effort_(allowedWork(patience), problem.timeLimit, stop) {
        if (suitsSkyline(problem)) {
            skyline_.emplace(problem, timeline_);
        }
    }

    Placement run(const Observer& observer) {
        tryQuickPasses();
        for (Work turn = firstTurnWork; !finished() && effort_.allows(passWork_);
             turn = std::min(2 * turn, capacityAllowance.work)) {
            repeatPasses(turn);
            searchExactly(turn);
        }
        return {observer ? bestPass_(observer) : std::move(best_), proved_};
    }

private:
    [[nodiscard]] Work allowedWork(Patience patience) const {
        const bool thorough = patience == Patience::Thorough && !problem_.capacity;
        const Allowance usual = thorough ? thoroughAllowance : briefAllowance;
        const Allowance allowance = capacityIsOpen() ? capacityAllowance : usual;
        return std::max(allowance.work, allowance.passes * passWork_);
    }

    [[nodiscard]] bool capacityIsOpen() const { return problem_.capacity && *problem_.capacity >= proved_; }
    [[nodiscard]] Bytes goal() const { return std::max(proved_, problem_.capacity.value_or(0_B)); }

    /// Also once the search has ruled out the capacity, which answers the question.
    [[nodiscard]] bool finished() const {
        const bool ruledOut =
            problem_.capacity && *problem_.capacity >= load_.lowerBound && !capacityIsOpen();
        return bestPass_ && (height_ <= goal() || ruledOut || effort_.interrupted());
    }

    ItemOffsets tryPass(const Pass& pass) {
        ItemOffsets offsets = pass({});
        effort_.spend(passWork_);
        if (const Bytes height = heightOf(problem_, offsets); height < height_) {
            height_ = height;
            best_ = offsets;
            bestPass_ = pass;
        }
        return offsets;
    }

    Pass lowestGapPass(std::vector<ItemIndex> order, std::string_view turn) {
        return [this, pass = LowestGapPass{std::move(order), turn, 0_B, true}](const Observer& observer) {
            return placeInLowestGaps(problem_, timeline_, pass, observer).offsets;
        };
    }

    void tryAndLearn(Priorities& priorities) {
        const Pass pass =
            skyline_
                ? [this, order = priorities.order()](
                      const Observer& observer) { return skyline_->place(order, observer); }
                : lowestGapPass(priorities.order(), "It has the highest priority of those that are left.");
        priorities.promoteAbove(goal(), problem_, tryPass(pass));
    }

    void tryQuickPasses() {
        for (const Preference preference : passPreferences) {
            if (!finished() && (!bestPass_ || effort_.allows(passWork_))) {
                tryAndLearn(priorities_.emplace_back(timeline_, load_, preference));
            }
        }
        for (const auto planner : {placeGreedy, placeWic, placeFirstFit}) {
            if (!finished() && problem_.items.size() <= mostItemsForOtherPlanners) {
                tryPass([this, planner](const Observer& observer) {
                    return planner(problem_, observer).offsets;
                });
            }
        }
    }

    void repeatPasses(Work allowed) {
        const Work stopAt = effort_.spent() + allowed;
        while (!finished() && effort_.spent() < stopAt && effort_.allows(passWork_)) {
            tryAndLearn(priorities_[repeats_++ % priorities_.size()]);
        }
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
            undecided = goal() < undecided && undecided < height_ ? undecided : goal();
            const Bytes ceiling = left == 1 ? height_ - 1_B : undecided + (height_ - undecided) / 2;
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
    Timeline timeline_;
    Load load_;
    Bytes proved_;
    Work passWork_;
    Effort effort_;
    std::optional<Skyline> skyline_;
    std::optional<ExactSearch> search_;
    std::vector<Priorities> priorities_;
    std::size_t repeats_ = 0;
    Bytes height_ = unboundedHeight;
    ItemOffsets best_;
    Pass bestPass_;
};

}  // namespace

Placement placeOptimal(const Problem& problem, const Observer& observer, const std::stop_token& stop,
                       Patience patience) {
    return OptimalPlanner(problem, stop, patience).run(observer);
}

}  // namespace arenascope::planners
