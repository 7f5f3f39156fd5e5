#include "core/planning/verdict.h"

namespace arenascope {
namespace {

/// What a device may need beyond a plan that was made for none.
Bytes addedByADevice(const Plan& plan) {
    Bytes added;
    for (const ArenaIndex arena : plan.arenas.indexes()) {
        added += std::max(plan.schedule.arenas[arena].mostOnADevice - plan.arenas[arena].bytes, 0_B);
    }
    return added;
}

}  // namespace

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
    if (headroom < addedByADevice(plan)) {
        return Verdict{Fit::Unknown, available, headroom,
                       "undecided: a device needs more than this estimate; choose one"};
    }
    return Verdict{Fit::Fits, available, headroom,
                   fmt::format("fits, {} to spare{}", roundedSize(headroom), estimate)};
}

}  // namespace arenascope
