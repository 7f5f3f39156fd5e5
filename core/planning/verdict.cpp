#include "core/planning/verdict.h"

namespace arenascope {

std::optional<Verdict> verdictOf(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    if (!options.budget.ram) {
        return std::nullopt;
    }
    const Bytes available = *options.budget.ram - options.budget.reserve;
    const Bytes headroom = available - plan.requiredBytes;
    const std::string_view estimate = plan.estimated ? " (estimate)" : "";
    if (headroom < 0_B) {
        return Verdict{Fit::Over, available, headroom,
                       fmt::format("{} over budget{}", roundedSize(0_B - headroom), estimate)};
    }
    if (plan.hasErrors()) {
        return Verdict{Fit::Unsafe, available, headroom, "within budget, but the plan has errors"};
    }
    if (plan.hasUnknownSizes) {
        return Verdict{Fit::Unknown, available, headroom, "undecided: only a run knows some sizes"};
    }
    return Verdict{Fit::Fits, available, headroom,
                   fmt::format("fits, {} to spare{}", roundedSize(headroom), estimate)};
}

}  // namespace arenascope
