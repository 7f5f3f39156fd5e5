#pragma once

#include <cmath>

namespace arenascope {

inline float logistic(float value) {
    return 1 / (1 + std::exp(-value));
}

}  // namespace arenascope
