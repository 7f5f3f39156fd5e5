#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>

namespace arenascope::planners {

/// Counts elementary steps, each a nanosecond or two. Unlike time, it is the same in every run.
using Work = std::int64_t;

/// When to stop searching: after some work, or else at a time limit, and at once when asked to.
class Effort {
public:
    Effort(Work allowed, std::optional<double> seconds, std::stop_token stop)
        : allowed_(allowed), seconds_(seconds), stop_(std::move(stop)) {}

    void spend(Work work) { spent_ += work; }
    [[nodiscard]] Work spent() const { return spent_; }

    [[nodiscard]] bool interrupted() const {
        return stop_.stop_requested() ||
               (seconds_ && std::chrono::duration<double>(Clock::now() - start_).count() >= *seconds_);
    }

    /// Whether there is room to start on `work` more.
    [[nodiscard]] bool allows(Work work) const {
        return !interrupted() && (seconds_ || spent_ + work <= allowed_);
    }

private:
    using Clock = std::chrono::steady_clock;

    Work allowed_;
    Work spent_ = 0;
    std::optional<double> seconds_;
    Clock::time_point start_ = Clock::now();
    std::stop_token stop_;
};

}  // namespace arenascope::planners
