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

constexpr Work briefWork = 120'000'000;
constexpr Work thoroughWork = 2'500'000'000;
constexpr Work workForCapacity = 10'000'000'000;
constexpr Work firstTurnWork = 2'000'000;
constexpr Work passWorkPerItem = 800;
constexpr std::int64_t largestSearchSpace = 6'000'000;
constexpr int undecidedHeightsPerTurn = 3;

constexpr std::array passPreferences{Preference{1, 0.5, 100}, Preference{1, 1, 0}, Preference{1, 0.3, 30},
                                     Preference{1, 1, 100}, Preference{0.001, 1, 0}};

/// One way to place all items. It can be run again, for an observer.
using Pass = std::function<ItemOffsets(const Observer&)>;

class OptimalPlanner {
public:
    OptimalPlanner(const Problem& problem, const std::stop_token& stop, Patience patience)
        : problem_(problem),
          timeline_(problem),
          load_(problem, timeline_),
          proved_(load_.lowerBound),
          effort_(allowedWork(patience), problem.timeLimit, stop) {
        if (std::ranges::none_of(problem.items,
                                 [](const Item& item) { return item.pinned || !item.overlaps.empty(); })) {
            skyline_.emplace(problem, timeline_);
        }
    }

    Placement run(const Observer& observer) {
        tryQuickPasses();
        for (Work turn = firstTurnWork; !finished() && effort_.allows(passWork());
             turn = std::min(2 * turn, workForCapacity)) {
            repeatPasses(turn);
            searchExactly(turn);
        }
        return {observer ? bestPass_(observer) : std::move(best_), proved_};
    }

private:
    [[nodiscard]] Work allowedWork(Patience patience) const {
        if (capacityIsOpen()) {
            return workForCapacity;
        }
        return patience == Patience::Thorough && !problem_.capacity ? thoroughWork : briefWork;
    }

    [[nodiscard]] Work passWork() const { return passWorkPerItem * std::ssize(problem_.items); }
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
        effort_.spend(passWork());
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
            if (!finished() && (!bestPass_ || effort_.allows(passWork()))) {
                tryAndLearn(priorities_.emplace_back(timeline_, load_, preference));
            }
        }
        for (const auto planner : {placeGreedy, placeWic, placeFirstFit}) {
            if (!finished()) {
                tryPass([this, planner](const Observer& observer) {
                    return planner(problem_, observer).offsets;
                });
            }
        }
    }

    void repeatPasses(Work allowed) {
        const Work stopAt = effort_.spent() + allowed;
        while (!finished() && effort_.spent() < stopAt && effort_.allows(passWork())) {
            tryAndLearn(priorities_[repeats_++ % priorities_.size()]);
        }
    }

    /// Asks for the goal, then halves the range between what is undecided and the best, and ends just below
    /// the best.
    void searchExactly(Work allowed) {
        const std::int64_t size = SearchSpace::sizeFor(timeline_);
        if (finished() || size > largestSearchSpace || allowed < 8 * size + passWork()) {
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
