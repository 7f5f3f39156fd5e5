#include "core/kernels/fixed_point.h"

#include <cmath>

#include "core/base/error.h"

namespace arenascope {

QuantizedMultiplier::QuantizedMultiplier(double factor) {
    require(std::isfinite(factor), "the quantisation scales give a factor of {}", factor);
    constexpr std::int64_t one = std::int64_t{1} << 31;
    int exponent = 0;
    std::int64_t rounded = std::llround(std::frexp(factor, &exponent) * static_cast<double>(one));
    if (std::abs(rounded) == one) {
        rounded /= 2;
        ++exponent;
    }
    if (exponent >= -31) {
        mantissa = static_cast<std::int32_t>(rounded);
        shift = std::min(exponent, 30);
    }
}

std::int32_t QuantizedMultiplier::applyWide(std::int64_t value) const {
    const std::int64_t shortMantissa =
        std::min((std::int64_t{mantissa} + (1 << 15)) >> 16, std::int64_t{0x7FFF});
    const int bits = std::max(15 - shift, 1);
    constexpr std::int64_t largest = std::int64_t{1} << 47;
    const std::int64_t product = std::clamp(value, -largest, largest) * shortMantissa;
    return saturate<std::int32_t>((product + (std::int64_t{1} << (bits - 1))) >> bits);
}

AffineMap::AffineMap(const Tensor& tensor) {
    const Quantization& quantization = tensor.quantization;
    if (quantization.present()) {
        scale = quantization.scales.front();
        zeroPoint =
            quantization.zeroPoints.empty() ? 0 : saturate<std::int16_t>(quantization.zeroPoints.front());
    }
}

std::int32_t roundToInteger(double value) {
    constexpr double largest = 1 << 30;
    return std::isnan(value) ? 0
                             : static_cast<std::int32_t>(std::round(std::clamp(value, -largest, largest)));
}

}  // namespace arenascope
