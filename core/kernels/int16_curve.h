#pragma once

#include <array>
#include <functional>

#include "core/kernels/fixed_point.h"

namespace arenascope {

/// TFLite's table for a function of int16 values: 512 straight pieces.
class Int16Curve {
public:
    /// The range of int16 stands for the real values from `low` to `high`; `function` gives stored values.
    Int16Curve(const std::function<float(float)>& function, float low, float high);

    std::int32_t operator()(std::int32_t value) const {
        const std::int32_t position = saturate<std::int16_t>(value) + 32768;
        const std::int32_t start = points_[position >> 7];
        return start + (((points_[(position >> 7) + 1] - start) * (position & 127) + 64) >> 7);
    }

private:
    static constexpr int pieces = 512;
    std::array<std::int16_t, pieces + 1> points_{};
};

}  // namespace arenascope
