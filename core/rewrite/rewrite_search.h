#pragma once

#include "core/rewrite/rewrite.h"
#include "core/rewrite/tile/tile.h"

namespace arenascope {

struct Rewrites {
    Rewrite original;
    /// By rising work and falling RAM. The first is not tiled.
    std::vector<Rewrite> choices;
    std::size_t chosen = 0;   ///< For the budget.
    std::string whyNotTiled;  ///< A sentence, if tiling was asked for and not tried.

    [[nodiscard]] const Rewrite& best() const { return choices[chosen]; }
    [[nodiscard]] bool changesModel() const { return best().model != original.model; }
};

/// What one search for rewrites is after.
struct RewriteGoal {
    Passes passes;
    bool overlap = false;
    BudgetOptions budget;
    /// Otherwise nothing is tiled if the budget has enough RAM without that.
    bool wantsAllChoices = false;
};

/// The one search over the passes. It remembers what it has found, so that further goals for the same model
/// repeat no work, and its answer to a goal does not depend on those before. When it is stopped, it gives
/// what it has. It throws RuledOut for what the runtime or the model cannot take.
class RewriteSearch {
public:
    /// The options' own overlap and budget are not read. `progress` tells of each search for tilings.
    RewriteSearch(const ModelPtr& model, const PlanOptions& options, TilingProgress progress = {},
                  std::stop_token stop = {});

    Rewrites find(RewriteGoal goal);

private:
    const Rewrite& withEnds(bool quantized);
    const Rewrite& simpler(const Rewrite& start);
    const Rewrite& placedOnce(const Rewrite& start, bool overlap);
    const TilePass& tiledOnce(const Rewrite& start, const TileGoal& goal);
    std::vector<Rewrite> tilings(const Rewrite& start, const Rewrite& plain, const RewriteGoal& goal);
    [[nodiscard]] Rewrite finished(Rewrite rewrite, const RewriteGoal& goal) const;

    Rewrite original_;
    TilingProgress progress_;
    std::stop_token stop_;
    std::optional<Rewrite> quantizedEnds_;
    std::map<ModelPtr, Rewrite> simplified_;
    std::map<std::pair<ModelPtr, bool>, Rewrite> placed_;
    std::map<std::pair<ModelPtr, TileGoal>, TilePass> tiled_;
};

/// For options as a user gives them: they hold the overlap, the budget, and whether the ends become int8.
Rewrites findRewrites(const ModelPtr& model, const PlanOptions& options, Passes passes = {},
                      const TilingProgress& progress = {}, const std::stop_token& stop = {});

RewriteGoal goalOf(const PlanOptions& options, Passes passes);

}  // namespace arenascope
