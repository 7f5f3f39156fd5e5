#pragma once

#include "core/ir/operands.h"
#include "core/kernels/activation.h"
#include "core/kernels/fixed_point.h"

namespace arenascope {

/// Sums and products that wrap, where the signed operators are undefined.
constexpr std::int64_t wrappedSum(std::int64_t left, std::int64_t right) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) + static_cast<std::uint64_t>(right));
}

constexpr std::int64_t wrappedProduct(std::int64_t left, std::int64_t right) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) * static_cast<std::uint64_t>(right));
}

constexpr std::int32_t wrappingMultiply(std::int32_t left, std::int32_t right) {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(left) * static_cast<std::uint32_t>(right));
}

/// Rounds towards zero. A divisor of zero stops the run, as it does in TFLite.
std::int64_t truncatedQuotient(std::int64_t dividend, std::int64_t divisor);

/// Turns an integer of some scale into a stored value of output 0, within its fused activation.
struct Requantizer {
    Requantizer(double factor, const Operands& operands);

    constexpr std::int32_t operator()(std::int32_t value) const {
        return range.clamp(wrappingAdd(multiplier.apply(value), zeroPoint));
    }

    QuantizedMultiplier multiplier;
    std::int32_t zeroPoint;
    ActivationRange<std::int32_t> range;
};

/// Brings inputs 0 and 1 to one scale, with `extraBits` of precision, so that they can be added.
struct CommonScale {
    struct Input {
        constexpr std::int32_t operator()(std::int32_t stored) const {
            return multiplier.apply((stored - zeroPoint) << extraBits);
        }

        QuantizedMultiplier multiplier;
        std::int32_t zeroPoint = 0;
        int extraBits = 0;
    };

    CommonScale(const Operands& operands, int extraBits);

    Input left;
    Input right;
    double scale;
};

/// From the sum or difference of two values on a common scale.
Requantizer sumRequantizer(const CommonScale& common, const Operands& operands);
/// From the square of such a difference.
Requantizer squareRequantizer(const CommonScale& common, const Operands& operands);
/// From the product of inputs 0 and 1.
Requantizer productRequantizer(const Operands& operands);
/// From input 0 times `slope`.
Requantizer rescaled(const Operands& operands, float slope = 1);
/// From a sum of values of input 0, which it also divides.
Requantizer totalRequantizer(const Operands& operands, std::int64_t divisor);

}  // namespace arenascope
