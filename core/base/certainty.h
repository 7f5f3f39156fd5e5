#pragma once

#include <cstdint>
#include <string_view>

namespace arenascope {

/// How far a size can be trusted. Of two sizes together, the later value holds.
enum class Certainty : std::int8_t {
    Exact,
    Estimate,
    AtLeast,  ///< Sizes that only a run can tell come on top.
};

constexpr Certainty certaintyOf(bool isEstimate, bool hasUnknownSizes = false) {
    return hasUnknownSizes ? Certainty::AtLeast : isEstimate ? Certainty::Estimate : Certainty::Exact;
}

/// What stands before a size in a sentence.
constexpr std::string_view hedgeOf(Certainty certainty) {
    return certainty == Certainty::AtLeast ? "at least " : certainty == Certainty::Estimate ? "about " : "";
}

/// What stands before a size where room is short.
constexpr const char* hedgeSignOf(Certainty certainty) {
    return certainty == Certainty::AtLeast ? "≥ " : certainty == Certainty::Estimate ? "≈ " : "";
}

}  // namespace arenascope
