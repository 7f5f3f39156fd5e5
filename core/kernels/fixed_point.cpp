#include "core/kernels/fixed_point.h"

#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/ir/array.h"

namespace arenascope {
namespace {

/// For wider types the bound leaves kernels room to add it to a rounded value.
bool canBeZeroPoint(std::int64_t value, ElementType type) {
    switch (type) {
        case ElementType::Int8: return std::in_range<std::int8_t>(value);
        case ElementType::UInt8: return std::in_range<std::uint8_t>(value);
        case ElementType::UInt16: return std::in_range<std::uint16_t>(value);
        default: return std::in_range<std::int16_t>(value);
    }
}

}  // namespace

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

AffineMap::AffineMap(const Tensor& tensor, std::size_t channel) {
    const auto& [scales, zeroPoints, axis] = tensor.quantization;
    if (scales.empty() || isFloating(tensor.type)) {
        return;
    }
    scale = scales.at(channel);
    if (!std::isfinite(scale) || scale < 0) {
        fail("an operand of {} has the quantisation scale {}", tensor.description(), scale);
    }
    const std::int64_t zero = zeroPoints.empty() ? 0 : zeroPoints[channel % zeroPoints.size()];
    if (!canBeZeroPoint(zero, tensor.type)) {
        fail("an operand of {} has the zero point {}, which is out of range", tensor.description(), zero);
    }
    zeroPoint = static_cast<std::int32_t>(zero);
}

AffineMap::AffineMap(const Tensor& tensor) : AffineMap(tensor, 0) {
    for (std::size_t channel = 1; channel < tensor.quantization.scales.size(); ++channel) {
        if (AffineMap(tensor, channel) != *this) {
            fail("there is no kernel for an operand of {} that is quantised channel by channel",
                 tensor.description());
        }
    }
}

std::int32_t roundToInteger(double value) {
    constexpr double largest = 1 << 30;
    return std::isnan(value) ? 0
                             : static_cast<std::int32_t>(std::round(std::clamp(value, -largest, largest)));
}

}  // namespace arenascope
