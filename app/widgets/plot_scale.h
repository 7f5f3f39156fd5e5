#pragma once

#include <QRectF>
#include <algorithm>

namespace arenascope {

/// A stretch of one axis; `end` is excluded. On the time axis, step N is from N to N + 1.
struct Interval {
    double begin = 0;
    double end = 1;

    [[nodiscard]] double length() const { return end - begin; }
    [[nodiscard]] double middle() const { return (begin + end) / 2; }
    [[nodiscard]] bool meets(Interval other) const { return begin < other.end && other.begin < end; }
    [[nodiscard]] bool covers(Interval other) const { return begin <= other.begin && other.end <= end; }
    [[nodiscard]] Interval shifted(double distance) const { return {begin + distance, end + distance}; }
    [[nodiscard]] Interval united(Interval other) const {
        return {std::min(begin, other.begin), std::max(end, other.end)};
    }
    [[nodiscard]] Interval shared(Interval other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }

    /// `factor` times as close, but no shorter than `least`, with `anchor` staying where it is.
    [[nodiscard]] Interval zoomed(double factor, double anchor, double least) const;

    /// Moved, and shortened if need be, to lie inside `bounds`.
    [[nodiscard]] Interval keptIn(Interval bounds) const;

    /// Unchanged if `wanted` shows already; else centred on it.
    [[nodiscard]] Interval showing(Interval wanted) const;

    bool operator==(const Interval&) const = default;
};

/// A rectangle of the plan: a buffer's place, or what a view shows.
struct Region {
    Interval time;
    Interval address;

    [[nodiscard]] bool meets(const Region& other) const {
        return time.meets(other.time) && address.meets(other.address);
    }
    [[nodiscard]] Region shared(const Region& other) const {
        return {time.shared(other.time), address.shared(other.address)};
    }

    bool operator==(const Region&) const = default;
};

/// Maps a viewport to an area of pixels: time runs right, addresses run up.
class PlotScale {
public:
    PlotScale(const Region& viewport, const QRectF& area);

    [[nodiscard]] const Region& viewport() const { return viewport_; }
    [[nodiscard]] const QRectF& area() const { return area_; }
    [[nodiscard]] double stepWidth() const { return stepWidth_; }
    [[nodiscard]] double byteHeight() const { return byteHeight_; }

    [[nodiscard]] double xOf(double time) const {
        return area_.left() + (time - viewport_.time.begin) * stepWidth_;
    }
    [[nodiscard]] double yOf(double address) const {
        return area_.bottom() - (address - viewport_.address.begin) * byteHeight_;
    }
    [[nodiscard]] double timeAt(double x) const;
    [[nodiscard]] double addressAt(double y) const;

    /// Cut off a little outside the area, so that a deep zoom makes no huge coordinates.
    [[nodiscard]] QRectF rectOf(const Region& region) const;

private:
    Region viewport_;
    QRectF area_;
    double stepWidth_;
    double byteHeight_;
};

/// The smallest of 1, 2, 5, 10, 20 … that is at least `least`.
std::int64_t decimalTick(double least);

/// The smallest power of two that is at least `least`.
std::int64_t binaryTick(double least);

}  // namespace arenascope
