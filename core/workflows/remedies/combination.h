#pragma once

#include "core/rewrite/rewrite_search.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// Rewrites of some of a firmware's models, and what the firmware then is.
struct Combination {
    std::vector<RewriteStep> steps;
    std::vector<std::size_t> order;  ///< Of allocation.
    Firmware firmware;
};

/// Chooses a rewrite for each model of a firmware, so that all of them together meet its budget.
class Combiner {
public:
    Combiner(const std::vector<ModelPtr>& models, const Firmware& given, const std::stop_token& stop);

    /// The least costly one that fits, with these passes; or else the smallest. Throws RuledOut if they
    /// cannot be used.
    Combination bestWith(const Passes& passes, bool overlap);

private:
    using Choices = std::vector<std::vector<RewriteStep>>;  ///< For each model, from the least costly.
    using Picks = std::vector<std::size_t>;

    [[nodiscard]] RewriteStep stepOf(std::size_t model, const RewriteGoal& goal,
                                     const Rewrite& rewrite) const;
    std::vector<RewriteStep> choicesOf(std::size_t model, RewriteGoal goal);
    [[nodiscard]] Combination combined(const Choices& choices, const Picks& picks) const;
    [[nodiscard]] Picks bestPicks(const Choices& choices) const;
    bool confirm(RewriteStep& step);

    const Firmware& given_;
    std::vector<ModelPtr> models_;
    std::vector<RewriteSearch> searches_;
};

}  // namespace arenascope
