#include "app/widgets/plot_scale.h"

#include <bit>
#include <cmath>

namespace arenascope {

Interval Interval::zoomed(double factor, double anchor, double least) const {
    const double ratio = std::max(length() / factor, std::min(least, length())) / length();
    return {anchor - (anchor - begin) * ratio, anchor + (end - anchor) * ratio};
}

Interval Interval::keptIn(Interval bounds) const {
    if (length() >= bounds.length()) {
        return bounds;
    }
    return shifted(std::max(bounds.begin - begin, 0.0) + std::min(bounds.end - end, 0.0));
}

Interval Interval::showing(Interval wanted) const {
    const bool shows = wanted.length() < length() ? covers(wanted) : meets(wanted);
    return shows ? *this : shifted(wanted.middle() - middle());
}

PlotScale::PlotScale(const Region& viewport, const QRectF& area)
    : viewport_(viewport),
      area_(area.topLeft(), area.size().expandedTo({1, 1})),
      stepWidth_(area_.width() / viewport.time.length()),
      byteHeight_(area_.height() / viewport.address.length()) {}

double PlotScale::timeAt(double x) const {
    return viewport_.time.begin + (x - area_.left()) / stepWidth_;
}

double PlotScale::addressAt(double y) const {
    return viewport_.address.begin + (area_.bottom() - y) / byteHeight_;
}

QRectF PlotScale::rectOf(const Region& region) const {
    constexpr double margin = 8;
    const auto x = [&](double time) {
        return std::clamp(xOf(time), area_.left() - margin, area_.right() + margin);
    };
    const auto y = [&](double address) {
        return std::clamp(yOf(address), area_.top() - margin, area_.bottom() + margin);
    };
    return {QPointF(x(region.time.begin), y(region.address.end)),
            QPointF(x(region.time.end), y(region.address.begin))};
}

std::int64_t decimalTick(double least) {
    for (std::int64_t decade = 1;; decade *= 10) {
        for (const std::int64_t tick : {decade, 2 * decade, 5 * decade}) {
            if (static_cast<double>(tick) >= least) {
                return tick;
            }
        }
    }
}

std::int64_t binaryTick(double least) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(least))));
}

}  // namespace arenascope
