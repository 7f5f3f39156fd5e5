#pragma once

#include <algorithm>

#include "core/kernels/kernel.h"

namespace arenascope {

/// Writes or adds `gradientAt(index)` for `count` elements from `first` on. Each is computed before it is
/// stored, so the target may be the output's gradient itself.
template <typename Gradient>
void storeGradient(const GradientTarget& target, std::int64_t first, std::int64_t count,
                   const Gradient gradientAt) {
    float* values = target.values.data() + first;
    if (target.add) {
        for (std::int64_t index = 0; index < count; ++index) {
            values[index] += gradientAt(index);
        }
    } else {
        for (std::int64_t index = 0; index < count; ++index) {
            values[index] = gradientAt(index);
        }
    }
}

template <typename Gradient>
void storeGradient(const GradientTarget& target, const Gradient& gradientAt) {
    storeGradient(target, 0, std::ssize(target.values), gradientAt);
}

/// For a kernel that adds to each element any number of times: clears the target, unless it is added to.
inline float* startSum(const GradientTarget& target) {
    if (!target.add) {
        std::ranges::fill(target.values, 0.0F);
    }
    return target.values.data();
}

}  // namespace arenascope
