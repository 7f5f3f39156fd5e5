#pragma once

#include <chrono>

#include "core/execution/trainer.h"
#include "core/execution/validation.h"

namespace arenascope {

/// Keeps the losses of a training run, and shows them on standard error while it goes on.
class TrainingReport {
public:
    TrainingReport(std::int64_t steps, std::int64_t stepsPerEpoch)
        : steps_(steps), stepsPerEpoch_(stepsPerEpoch) {}

    /// Prints a line for the first and the last step, and between them one a second at most.
    void add(const TrainingProgress& progress);

    void add(const Validation& validation);

    [[nodiscard]] std::string lossCsv() const;
    [[nodiscard]] std::string validationCsv() const;

    /// How far the run went and what became of the loss.
    [[nodiscard]] std::string summary() const;

private:
    using Clock = std::chrono::steady_clock;

    std::int64_t steps_;
    std::int64_t stepsPerEpoch_;
    std::int64_t firstStep_ = 1;
    std::vector<float> losses_;
    std::vector<Validation> validations_;
    std::size_t shown_ = 0;
    Clock::time_point lastShown_;
};

}  // namespace arenascope
