#pragma once

#include "app/lessons/lesson.h"
#include "core/planning/plan.h"

namespace arenascope {

struct Feedback {
    bool right = false;
    std::string message;
};

/// The answer to a page's task, worked out by the real planner.
class Solution {
public:
    /// The arena that a choice or a planner gives.
    struct Score {
        std::string label;
        Bytes bytes;
    };

    /// The page must have a task. This plans, so keep it off the UI thread.
    explicit Solution(const LessonPage& page);

    /// Null for a question that needs no plan.
    [[nodiscard]] const PlanPtr& plan() const { return plan_; }
    [[nodiscard]] const PlanOptions& options() const { return task_.options; }
    [[nodiscard]] const std::vector<Score>& scores() const { return scores_; }
    [[nodiscard]] bool countsSteps() const { return task_.measure >= Measure::PeakStep; }

    /// "24.0 KiB", "step 3", "step 2 or 3", or the label of a choice.
    [[nodiscard]] std::string answer() const;

    /// With the answer in the place of each `{answer}`.
    [[nodiscard]] std::string filled(const std::string& markdown) const;

    /// A size may be exact, or rounded as the window shows it.
    [[nodiscard]] Feedback checkPrediction(std::string_view typed) const;
    [[nodiscard]] Feedback checkChoice(std::size_t choice) const;
    [[nodiscard]] Feedback checkPlan(const Plan& learners) const;

    /// For offsets that the learner's program gave. The message ranks it among the planners.
    [[nodiscard]] Feedback checkOwnPlanner(const Plan& learners) const;

private:
    [[nodiscard]] Feedback checkStep(std::string_view text) const;
    [[nodiscard]] Feedback checkSize(const std::string& text) const;

    LessonTask task_;
    std::optional<Planner> startingPlanner_;
    PlanPtr plan_;
    std::int64_t value_ = 0;
    std::vector<StepIndex> rightSteps_;  ///< Several if they tie for the peak.
    std::vector<Score> scores_;
};

}  // namespace arenascope
