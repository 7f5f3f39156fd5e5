#pragma once

#include "core/planning/search/agenda_score.h"

namespace arenascope {

/// Finds operators to recompute, at first each at most once. It tries several ways to cut the graph into
/// segments, and improves the best of them one operator at a time, for a bounded amount of work.
class RecomputeSearch {
public:
    RecomputeSearch(const Model& model, const PlanOptions& options, std::stop_token stop);

    /// The choice with the lowest peak that it found. It recomputes nothing that this peak does not need.
    [[nodiscard]] const RecomputedOperators& lowest() const { return lowest_.recomputed; }

    /// A choice that lowers the peak by about `saving` with little extra work, or `lowest` if there is none.
    RecomputedOperators toSave(Bytes saving);

    /// From now on an operator may be recomputed often, which may lower `lowest`.
    void allowRepeats();

private:
    struct Choice {
        RecomputedOperators recomputed;
        AgendaScorer::Score score;
    };

    [[nodiscard]] bool exhausted() const { return workLeft_ <= 0 || stop_.stop_requested(); }
    Choice scored(RecomputedOperators recomputed);
    std::vector<Choice> seeds();
    Choice descend(Choice choice, Bytes enough);
    Choice prune(Choice choice, Bytes allowed);

    TrainingAgenda agenda_;
    AgendaScorer scorer_;
    std::stop_token stop_;
    std::vector<OperatorIndex> candidates_;  ///< The operators that may run twice, in their order.
    std::int64_t workLeft_ = 0;
    bool mayRepeat_ = false;
    Choice none_;
    Choice lowest_;
};

}  // namespace arenascope
