#pragma once

#include <algorithm>
#include <cstdint>

namespace arenascope {

/// Rows, channels or positions; `end` is excluded.
struct Range {
    std::int32_t begin = 0;
    std::int32_t end = 0;

    [[nodiscard]] constexpr std::int32_t count() const { return end - begin; }
    [[nodiscard]] constexpr bool empty() const { return end <= begin; }
    [[nodiscard]] constexpr Range shared(Range other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }
    /// The smallest range that contains both.
    [[nodiscard]] constexpr Range hull(Range other) const {
        if (empty() || other.empty()) {
            return empty() ? other : *this;
        }
        return {std::min(begin, other.begin), std::max(end, other.end)};
    }
    constexpr auto operator<=>(const Range&) const = default;
};

}  // namespace arenascope
