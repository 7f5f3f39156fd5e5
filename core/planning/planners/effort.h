#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>

namespace arenascope::planners {

/// Counts elementary steps, each of which takes a nanosecond or two. Unlike time, it is the same in every
/// run. The figures that the code passes to `Effort::spend` are rough counts of such steps.
using Work = std::int64_t;

/// Tells a search when to end: after some work, or else at a time limit, and at once when it is asked to
/// stop.
class Effort {
public:
    /// With a time limit, the work that is `allowed` does not count.
    Effort(Work allowed, std::optional<double> seconds, std::stop_token stop)
        : allowed_(seconds ? std::nullopt : std::optional(allowed)),
          seconds_(seconds),
          stop_(std::move(stop)) {}

    /// For a part of a search. It ends after that much work, or when the whole is interrupted.
    [[nodiscard]] Effort partOfAtMost(Work allowed) const {
        Effort part = *this;
        part.allowed_ = allowed;
        part.spent_ = 0;
        return part;
    }

    /// The same, but it also ends when the whole has spent its work.
    [[nodiscard]] Effort shareOfAtMost(Work allowed) const {
        return partOfAtMost(allowed_ ? std::min(allowed, *allowed_ - spent_) : allowed);
    }

    void spend(Work work) { spent_ += work; }
    [[nodiscard]] Work spent() const { return spent_; }

    [[nodiscard]] bool interrupted() const {
        return stop_.stop_requested() ||
               (seconds_ && std::chrono::duration<double>(Clock::now() - start_).count() >= *seconds_);
    }

    /// Whether there is room to start on `work` more.
    [[nodiscard]] bool allows(Work work) const {
        return !interrupted() && (!allowed_ || spent_ + work <= *allowed_);
    }

private:
    using Clock = std::chrono::steady_clock;

    std::optional<Work> allowed_;
    Work spent_ = 0;
    std::optional<double> seconds_;
    Clock::time_point start_ = Clock::now();
    std::stop_token stop_;
};

}  // namespace arenascope::planners
