#pragma once

#include "core/ir/operators/window_geometry.h"

namespace arenascope {

/// The rounds of a loop that takes `lanes` elements at a time.
constexpr std::int64_t vectorsOf(std::int64_t elements, std::int64_t lanes) {
    return (elements + lanes - 1) / lanes;
}

/// How often the loops over a window go round, for all output pixels together.
struct WindowLoops {
    explicit WindowLoops(const WindowGeometry& geometry);

    std::int64_t lines;
    std::int64_t pixels;
    std::int64_t window;      ///< The taps of one pixel.
    std::int64_t rowsInside;  ///< Rows of windows that are not in the padding.
    std::int64_t inside;      ///< Taps on the input.
    std::int64_t outside;     ///< Taps on the padding.
};

}  // namespace arenascope
