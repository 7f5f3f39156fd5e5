#pragma once

#include "core/planning/options/plan_options.h"

namespace arenascope {

/// `Unsafe`: small enough, but with an error finding. `Unknown`: small enough as far as we can tell, but that
/// is not far enough to promise that the firmware works.
enum class Fit : std::int8_t { Fits, Over, Unsafe, Unknown };
constexpr auto namesOf(Fit /*tag*/) {
    return Names{"fits", "over", "unsafe", "unknown"};
}

/// Bytes that must lie together in one bank.
struct Piece {
    std::vector<std::string> holds;  ///< "head", "tail", "model", or an arena's name.
    Bytes bytes;
    std::string bank;  ///< Empty if any bank will do.
};

/// How full one bank, all the RAM, or the flash is.
struct MemoryUse {
    std::string name;
    Bytes capacity;
    Bytes reserve;
    Bytes used;
    std::vector<std::string> holds;
    Fit state = Fit::Fits;

    [[nodiscard]] Bytes headroom() const { return capacity - reserve - used; }  ///< Negative when over.
};

}  // namespace arenascope
