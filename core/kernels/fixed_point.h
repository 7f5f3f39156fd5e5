#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/ir/tensor.h"

// Integer arithmetic that rounds exactly as TFLite's reference kernels do. Overflow wraps, as it does on
// the device, so that a hostile model gives wrong values and nothing worse.

namespace arenascope {

template <typename Narrow, typename Wide>
constexpr Narrow saturate(Wide value) {
    return static_cast<Narrow>(
        std::clamp<Wide>(value, std::numeric_limits<Narrow>::lowest(), std::numeric_limits<Narrow>::max()));
}

constexpr std::int32_t wrappingAdd(std::int32_t left, std::int32_t right) {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(left) + static_cast<std::uint32_t>(right));
}

/// left * right / 2^31, with halves rounded up; -1 times -1 saturates.
constexpr std::int32_t roundingDoublingHighMultiply(std::int32_t left, std::int32_t right) {
    return saturate<std::int32_t>((std::int64_t{left} * right + (1 << 30)) >> 31);
}

/// value / 2^bits for 0 to 31 bits, with halves rounded away from zero.
constexpr std::int32_t roundingShiftRight(std::int32_t value, int bits) {
    const auto mask = static_cast<std::int32_t>((std::uint32_t{1} << bits) - 1);
    const std::int32_t threshold = (mask >> 1) + (value < 0 ? 1 : 0);
    return (value >> bits) + ((value & mask) > threshold ? 1 : 0);
}

/// A real factor, mantissa * 2^(shift - 31).
struct QuantizedMultiplier {
    std::int32_t mantissa = 0;  ///< 0, or at least 2^30 in magnitude.
    std::int32_t shift = 0;     ///< From -31 to 30.

    QuantizedMultiplier() = default;

    /// Fails if `factor` is not finite.
    explicit QuantizedMultiplier(double factor);

    /// Rounds twice: after the multiplication and after the shift.
    [[nodiscard]] constexpr std::int32_t apply(std::int32_t value) const {
        // The mantissa is never -2^31, so the product cannot saturate.
        const auto high = (std::int64_t{value << std::max(shift, 0)} * mantissa + (1 << 30)) >> 31;
        return roundingShiftRight(static_cast<std::int32_t>(high), std::max(-shift, 0));
    }

    /// For the 64-bit sums of int16 activations: a mantissa of 16 bits, and one rounding.
    [[nodiscard]] std::int32_t applyWide(std::int64_t value) const;
};

/// real = scale * (stored - zeroPoint). A float tensor, and one without quantisation, has the defaults.
struct AffineMap {
    float scale = 1;
    std::int32_t zeroPoint = 0;

    AffineMap() = default;

    /// Fails on a scale that is negative or not finite, and on a zero point that the type cannot hold.
    AffineMap(const Tensor& tensor, std::size_t channel);

    /// For kernels that take one scale a tensor: it also fails if the channels differ.
    explicit AffineMap(const Tensor& tensor);

    bool operator==(const AffineMap&) const = default;
};

/// `value` rounded with halves away from zero, kept within +-2^30; 0 for NaN.
std::int32_t roundToInteger(double value);

}  // namespace arenascope
