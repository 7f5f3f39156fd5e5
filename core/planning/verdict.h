#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// `Unsafe`: small enough, but with an error finding. `Unknown`: small enough so far, but with run-time
/// sizes.
enum class Fit : std::int8_t { Fits, Over, Unsafe, Unknown };
constexpr auto namesOf(Fit /*tag*/) {
    return Names{"fits", "over", "unsafe", "unknown"};
}

struct Verdict {
    Fit fit = Fit::Fits;
    Bytes available;      ///< The budget less the reserve.
    Bytes headroom;       ///< Negative when over.
    std::string summary;  ///< "44.2 KiB over budget", "fits, 3.0 KiB to spare (estimate)".
};

/// Holds `requiredBytes` against the budget in the plan's options; nothing if there is none.
std::optional<Verdict> verdictOf(const Plan& plan);

}  // namespace arenascope
