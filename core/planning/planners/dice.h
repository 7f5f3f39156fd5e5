#pragma once

#include <cstdint>
#include <random>

namespace arenascope::planners {

/// Seeded random choices. The standard's distributions differ between libraries, so they are not used, and a
/// search gives the same model everywhere.
class Dice {
public:
    /// From 0 up to, but without, `count`.
    std::int32_t below(std::int64_t count) {
        return static_cast<std::int32_t>(std::uint64_t{engine_()} * static_cast<std::uint64_t>(count) >> 32);
    }
    bool oneIn(std::int32_t count) { return below(count) == 0; }

    /// Above 0, and at most 1.
    double share() {
        return (static_cast<double>(engine_()) + 1) / (static_cast<double>(std::mt19937::max()) + 1);
    }

private:
    std::mt19937 engine_{1};
};

}  // namespace arenascope::planners
