#pragma once

#include <charconv>
#include <cmath>

#include "core/base/error.h"

namespace arenascope {

/// The whole text must be one finite number.
template <typename Number>
Number parseNumber(std::string_view text) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    require(parsed.ec == std::errc{} && parsed.ptr == end && std::isfinite(value), "'{}' is not a {}", text,
            std::integral<Number> ? "whole number in range" : "number");
    return value;
}

}  // namespace arenascope
