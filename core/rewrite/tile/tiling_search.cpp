// The search has three stages.
// 1. section_chains.cpp drafts recipes from sections that it measures one by one.
// 2. For each of a few limits on the extra work, the best drafts are annealed. After each round the worse
// half
//    drops out, and the last limit, which is the user's, gets most of the time.
// 3. With a target, the cheapest tiling that meets it is annealed for less work.
// Every tiling on the way is offered to the front of those that no other beats in both arena and work.
// The limits are on multiply-adds. The front's work is instructions, where there is an estimate of them.

#include "core/rewrite/tile/tiling_search.h"

#include <bit>
#include <cmath>

#include "core/rewrite/tile/annealing.h"
#include "core/rewrite/tile/section_chains.h"
#include "core/rewrite/tile/tiling_writer.h"

namespace arenascope {
namespace tiling {
namespace {

/// In the workbench's units, of which a million take some 30 ms.
constexpr double mostWorkOfDrafts = 1.5e8;
constexpr double mostWorkOfAnnealing = 6e8;
constexpr double briefWorkOfDrafts = 2.5e7;
constexpr double briefWorkOfAnnealing = 4e7;
constexpr double workPerChoice = 9e5;

/// The drafts take about this share of the time, which is all that is known while they are made.
constexpr double progressOfDrafts = 0.15;

/// How the annealing is divided.
constexpr double shareOfLowerLimit = 0.06;
constexpr double shareOfTarget = 0.2;

/// The recipes that are annealed side by side. A single one often settles on the wrong sections.
constexpr std::size_t entrantsOfLowerLimit = 2;
constexpr std::size_t entrantsOfLastLimit = 8;
constexpr std::size_t entrantsOfTarget = 4;

/// The heat of a contest's first round, and what each round leaves of it. Found by trial on MLPerf Tiny.
constexpr double firstHeat = 0.015;
constexpr double cooling = 0.7;

/// The limits on extra work that get a search of their own, so that the front has points there.
constexpr std::array lowerLimits{0.0, 0.02, 0.06};

/// Extra work must earn its keep: twice the time is worth this share of the arena.
constexpr double priceOfDoubledTime = 0.04;
/// Boards have several times more flash than RAM, and it is rarely what they run out of.
constexpr double priceOfFlashByte = 1.0 / 100;

/// A point of the front must need this much less than the one before it.
constexpr double leastGain = 0.01;
constexpr std::size_t mostPoints = 10;

/// The estimate of the tail may be this much too low.
constexpr std::int64_t tailMargin = 64;

class TilingSearch {
public:
    TilingSearch(const Schedule& schedule, const TilingRules& rules, TilingProgress progress,
                 std::stop_token stop)
        : rules_(rules),
          progress_(std::move(progress)),
          stop_(std::move(stop)),
          network_(schedule),
          bench_(network_, schedule, rules.overlap, rules.keepInput) {}

    std::vector<TiledModel> run() {
        if (std::ranges::all_of(network_.layers, [](const Layer& layer) { return !layer.kind; })) {
            return {};
        }
        beginStage(rules_.isBrief ? briefWorkOfDrafts : mostWorkOfDrafts, progressOfDrafts);
        drafts_ = draftsFrom(bench_, startingRecipe(),
                             mostMultiplyAdds(rules_.mostExtraWork) - network_.multiplyAdds,
                             [&] { return goesOn() && workLeft() > 0; });
        if (drafts_.empty()) {
            return {};
        }
        beginStage(workOfAnnealing(), 1);
        for (const double limit : lowerLimits) {
            if (limit < rules_.mostExtraWork) {
                contest(objectiveFor(limit), entrantsOfLowerLimit, shareOfLowerLimit * totalWork_);
            }
        }
        const double left = workLeft();
        const Objective objective = objectiveFor(rules_.mostExtraWork);
        contest(objective, entrantsOfLastLimit, left);
        const std::vector<Tiling> chosen = thinnedFront(objective);
        progress_ = {};
        std::vector<TiledModel> models;
        models.reserve(chosen.size());
        for (const Tiling& tiling : chosen) {
            if (std::optional<TiledModel> model = rewritten(bench_, tiling)) {
                models.push_back(std::move(*model));
            }
        }
        return models;
    }

    /// It leaves the search as it was, so that the answer does not depend on what was asked before.
    std::optional<TiledModel> cheapestWithin(Bytes target) {
        if (front_.empty()) {
            return std::nullopt;
        }
        const auto before = std::pair(drafts_, front_);
        bench_.dice = {};
        const Tiling cheapest = annealedFor(target.value);
        std::tie(drafts_, front_) = before;
        return rewritten(bench_, cheapest);
    }

private:
    void beginStage(double work, double progressAtEnd) {
        stageBegan_ = bench_.work();
        totalWork_ = std::max(work * rules_.effort, 1.0);
        stageProgress_ = {stageProgress_.second, progressAtEnd};
    }

    [[nodiscard]] double workLeft() const {
        return totalWork_ - static_cast<double>(bench_.work() - stageBegan_);
    }

    bool goesOn() {
        constexpr double reportedStep = 0.01;
        const double done =
            std::lerp(stageProgress_.second, stageProgress_.first, std::max(workLeft(), 0.0) / totalWork_);
        if (progress_ && done >= nextReport_ && done < 1) {
            progress_(done);
            nextReport_ = done + reportedStep;
        }
        return !stop_.stop_requested();
    }

    /// There is more to choose the more layers the best draft cuts, and a larger graph takes longer to judge.
    double workOfAnnealing() {
        const Objective objective = objectiveFor(rules_.mostExtraWork);
        const Recipe best = std::ranges::min(drafts_, {}, [&](const Draft& draft) {
                                return objective.scoreOf(draft.cost, draft.leastHead);
                            }).recipe;
        std::int32_t choices = best.sections.empty() ? 1 : 4;
        for (const Section& section : best.sections) {
            choices += section.turns.count();
        }
        bench_.measure(best);
        return std::min(workPerChoice * choices * std::sqrt(static_cast<double>(bench_.graph().calls.size())),
                        rules_.isBrief ? briefWorkOfAnnealing : mostWorkOfAnnealing);
    }

    [[nodiscard]] Recipe startingRecipe() const {
        Recipe recipe = plainRecipe(network_);
        IndexedVector<OperatorIndex, std::size_t> turns(network_.graph().operators.size());
        for (std::size_t turn = 0; turn < rules_.order.size(); ++turn) {
            turns[rules_.order[turn]] = turn;
        }
        std::ranges::stable_sort(recipe.order, {},
                                 [&](LayerIndex layer) { return turns[network_.layers[layer].op]; });
        return recipe;
    }

    [[nodiscard]] std::int64_t mostMultiplyAdds(double extraWork) const {
        return network_.multiplyAdds +
               static_cast<std::int64_t>(extraWork * static_cast<double>(network_.multiplyAdds));
    }

    [[nodiscard]] Objective objectiveFor(double extraWork) const {
        const auto arenaOf = [](const Draft& draft) { return draft.cost.arenaWith(draft.leastHead); };
        const auto arena = static_cast<double>(arenaOf(std::ranges::min(drafts_, {}, arenaOf)));
        // Operators that we cannot time still take some for each byte.
        const double perInstruction =
            priceOfDoubledTime * arena / std::max(static_cast<double>(network_.instructions), 10 * arena);
        return {.mostMultiplyAdds = mostMultiplyAdds(extraWork),
                .mostAddedFlash = rules_.mostAddedFlash.value,
                .perInstruction = perInstruction,
                .perFlashByte = priceOfFlashByte};
    }

    /// What the front trades against the arena. It is of the kind that the user will be shown.
    [[nodiscard]] std::int64_t workOf(const Tiling& tiling) const {
        return network_.hasEstimate ? tiling.cost.instructions : tiling.cost.multiplyAdds;
    }

    void offer(const Tiling& tiling) {
        const auto asGood = [&](const Tiling& one, const Tiling& other) {
            return one.arena() <= other.arena() && workOf(one) <= workOf(other);
        };
        if (std::ranges::none_of(front_, [&](const Tiling& old) { return asGood(old, tiling); })) {
            std::erase_if(front_, [&](const Tiling& old) { return asGood(tiling, old); });
            front_.push_back(tiling);
        }
    }

    /// Packs a draft from scratch, with more room each time until it fits.
    Tiling packed(const Draft& draft) {
        constexpr std::int32_t tries = 300;
        bench_.measure(draft.recipe);
        for (std::int64_t room = draft.leastHead / 16 + network_.alignment;; room *= 2) {
            if (std::optional<Tiling> tiling = bench_.pack(draft.recipe, draft.leastHead + room, {}, tries)) {
                offer(*tiling);
                return std::move(*tiling);
            }
        }
    }

    Tiling annealed(Tiling start, const Objective& objective, double work, double heat) {
        return anneal(bench_, std::move(start), objective,
                      {static_cast<std::int64_t>(work), heat, [&](const Tiling& tiling) { offer(tiling); },
                       [&] { return goesOn(); }});
    }

    /// The best drafts that differ in where their sections lie, and the best tiling so far.
    std::vector<Tiling> entrants(const Objective& objective, std::size_t count) {
        std::ranges::stable_sort(
            drafts_, {}, [&](const Draft& draft) { return objective.scoreOf(draft.cost, draft.leastHead); });
        std::vector<Tiling> chosen;
        for (const Tiling& tiling : front_) {
            if (objective.allows(tiling.cost) &&
                (chosen.empty() || objective.scoreOf(tiling) < objective.scoreOf(chosen[0]))) {
                chosen = {tiling};
            }
        }
        const auto firstDraft = std::ssize(chosen);
        for (const Draft& draft : drafts_) {
            const auto isAlike = [&](const Tiling& other) {
                return std::ranges::equal(draft.recipe.sections, other.recipe.sections, {}, &Section::turns,
                                          &Section::turns);
            };
            if (chosen.size() < count && objective.allows(draft.cost) &&
                std::none_of(chosen.begin() + firstDraft, chosen.end(), isAlike)) {
                chosen.push_back(packed(draft));
            }
        }
        return chosen;
    }

    void contest(const Objective& objective, std::size_t count, double work) {
        std::vector<Tiling> field = entrants(objective, count);
        const auto rounds = static_cast<double>(std::bit_width(field.size()));
        double heat = firstHeat;
        for (; !field.empty(); field.resize(field.size() / 2), heat *= cooling) {
            for (Tiling& tiling : field) {
                tiling = annealed(std::move(tiling), objective,
                                  work / rounds / static_cast<double>(field.size()), heat);
            }
            std::ranges::stable_sort(field, {},
                                     [&](const Tiling& tiling) { return objective.scoreOf(tiling); });
        }
    }

    /// From the least work to the best score, without the points that gain little.
    std::vector<Tiling> thinnedFront(const Objective& objective) {
        std::ranges::sort(front_, {}, [&](const Tiling& tiling) { return workOf(tiling); });
        std::vector<Tiling> points;
        if (front_.empty()) {
            return points;
        }
        const auto best = std::ranges::min_element(
            front_, {}, [&](const Tiling& tiling) { return objective.scoreOf(tiling); });
        const auto gap =
            std::max(static_cast<std::int64_t>(leastGain * static_cast<double>(best->arena())),
                     (front_.front().arena() - best->arena()) / static_cast<std::int64_t>(mostPoints - 1));
        for (const Tiling& tiling : std::ranges::subrange(front_.begin(), best)) {
            if (points.empty() ||
                (points.back().arena() - tiling.arena() >= gap && tiling.arena() - best->arena() >= gap)) {
                points.push_back(tiling);
            }
        }
        points.push_back(*best);
        return points;
    }

    Tiling annealedFor(std::int64_t target) {
        Objective objective = objectiveFor(rules_.mostExtraWork);
        objective.goodEnough = target - tailMargin;
        const auto fits = [&](const Tiling& tiling) { return tiling.arena() <= objective.goodEnough; };
        const auto first = std::ranges::find_if(front_, fits);
        if (first == front_.end()) {
            // The estimate may be too high as well, so the smallest arena gets its chance whatever it costs.
            return front_.back();
        }
        if (!network_.hasEstimate) {
            objective.mostMultiplyAdds = first->cost.multiplyAdds;
        }
        Tiling cheapest = *first;
        const auto priceOf = [&](const Tiling& tiling) {
            return std::pair(workOf(tiling), objective.priceOf(tiling.cost));
        };
        const auto consider = [&](const Tiling& tiling) {
            if (fits(tiling) && priceOf(tiling) < priceOf(cheapest)) {
                cheapest = tiling;
            }
        };
        const std::vector<Tiling> field = entrants(objective, entrantsOfTarget);
        for (const Tiling& tiling : field) {
            consider(tiling);
            const double work = shareOfTarget * totalWork_ / static_cast<double>(field.size());
            constexpr double heat = 0.002;
            anneal(bench_, tiling, objective,
                   {static_cast<std::int64_t>(work), heat, consider, [&] { return goesOn(); }});
        }
        return cheapest;
    }

    TilingRules rules_;
    TilingProgress progress_;
    std::stop_token stop_;
    Network network_;
    Workbench bench_;
    std::int64_t stageBegan_ = 0;
    double totalWork_ = 0;                     ///< Of the stage.
    std::pair<double, double> stageProgress_;  ///< At its start and at its end.
    double nextReport_ = 0;
    std::vector<Draft> drafts_;
    std::vector<Tiling> front_;
};

}  // namespace
}  // namespace tiling

Tilings searchTilings(const Schedule& schedule, const TilingRules& rules, const TilingProgress& progress,
                      const std::stop_token& stop) {
    Tilings tilings;
    if (!schedule.model->graphs[mainGraph].operators.empty()) {
        const auto search = std::make_shared<tiling::TilingSearch>(schedule, rules, progress, stop);
        tilings = {search->run(), [search](Bytes target) { return search->cheapestWithin(target); }};
    }
    if (progress) {
        progress(1);
    }
    return tilings;
}

}  // namespace arenascope
