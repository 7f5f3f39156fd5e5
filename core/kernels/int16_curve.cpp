#include "core/kernels/int16_curve.h"

#include <cmath>

namespace arenascope {

Int16Curve::Int16Curve(const std::function<float(float)>& function, float low, float high) {
    const float step = (high - low) / pieces;
    const auto at = [&](float piece) { return function(low + piece * step); };
    const auto stored = [](float value) { return saturate<std::int16_t>(roundToInteger(value)); };
    for (int piece = 0; piece < pieces; ++piece) {
        // Each point moves by half the error that its piece has in the middle.
        const auto position = static_cast<float>(piece);
        const float start = std::round(at(position));
        const float error = std::round((at(position + 1) + start) / 2) - std::round(at(position + 0.5F));
        points_[piece] = stored(start - std::round(error / 2));
    }
    points_.back() = stored(at(pieces));
}

}  // namespace arenascope
