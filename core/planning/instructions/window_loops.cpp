#include "core/planning/instructions/window_loops.h"

namespace arenascope {

namespace {

/// The taps that fall inside the input, summed over all positions.
std::int64_t tapsInside(const WindowAxis& axis) {
    const auto outside = [&](std::int64_t position) {
        const auto [first, past] = axis.taps(position);
        return axis.filter - (past - first);
    };
    std::int64_t taps = axis.output * axis.filter;
    std::int64_t front = 0;
    for (; front < axis.output && outside(front) > 0; ++front) {
        taps -= outside(front);
    }
    for (std::int64_t back = axis.output - 1; back > front && outside(back) > 0; --back) {
        taps -= outside(back);
    }
    return taps;
}

}  // namespace

WindowLoops::WindowLoops(const WindowGeometry& geometry)
    : lines(geometry.batches * geometry.rows.output),
      pixels(lines * geometry.columns.output),
      window(geometry.rows.filter * geometry.columns.filter),
      rowsInside(geometry.batches * tapsInside(geometry.rows) * geometry.columns.output),
      inside(geometry.batches * tapsInside(geometry.rows) * tapsInside(geometry.columns)),
      outside(pixels * window - inside) {}

}  // namespace arenascope
