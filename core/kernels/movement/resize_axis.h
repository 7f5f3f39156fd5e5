#pragma once

#include <algorithm>
#include <cmath>

#include "core/ir/operands.h"

namespace arenascope {

/// How the rows, or the columns, of a resized image lie over the input's.
struct ResizeAxis {
    ResizeAxis(const Operands& operands, std::size_t axis)
        : last(operands.input().shape[axis] - 1),
          size(operands.output().shape[axis]),
          alignCorners(operands.options().alignCorners),
          halfPixel(operands.options().halfPixelCenters) {
        const std::int64_t corner = alignCorners && size > 1 ? 1 : 0;
        const std::int64_t from = last + 1 - corner;
        const std::int64_t to = size - corner;
        scale = static_cast<float>(from) / static_cast<float>(to);
        fixedScale = (fixedOne * from + to / 2) / to;
    }

    [[nodiscard]] std::int64_t nearest(std::int64_t coordinate) const {
        const float position = (static_cast<float>(coordinate) + (halfPixel ? 0.5F : 0)) * scale;
        return std::min(static_cast<std::int64_t>(alignCorners ? std::round(position) : position), last);
    }

    struct Neighbours {
        std::int64_t lower;
        std::int64_t upper;
        double upperWeight;
    };

    /// For int8 and int16, TFLite works out positions with ten binary places.
    [[nodiscard]] Neighbours neighbours(std::int64_t coordinate, bool fixedPoint) const {
        const float half = halfPixel ? 0.5F : 0;
        const std::int64_t fixed = coordinate * fixedScale + (halfPixel ? fixedScale / 2 - fixedOne / 2 : 0);
        const double exact = fixedPoint ? static_cast<double>(fixed) / fixedOne
                                        : (static_cast<float>(coordinate) + half) * scale - half;
        const double position = std::clamp(exact, 0.0, static_cast<double>(last));
        const auto lower = static_cast<std::int64_t>(position);
        return {lower, std::min(lower + 1, last), position - static_cast<double>(lower)};
    }

    static constexpr std::int64_t fixedOne = 1024;

    std::int64_t last;  ///< The input's last coordinate.
    std::int64_t size;  ///< The output's.
    bool alignCorners;
    bool halfPixel;
    float scale;
    std::int64_t fixedScale;
};

}  // namespace arenascope
