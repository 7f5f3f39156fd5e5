#include "core/kernels/integer_math.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/base/error.h"

namespace arenascope {

std::int64_t truncatedQuotient(std::int64_t dividend, std::int64_t divisor) {
    if (divisor == 0) {
        throw RunError("an integer is divided by zero");
    }
    return divisor == -1 ? wrappedProduct(dividend, -1) : dividend / divisor;
}

Requantizer::Requantizer(double factor, const Operands& operands)
    : multiplier(factor),
      zeroPoint(AffineMap(operands.output()).zeroPoint),
      range(quantizedRange(operands.options().activation, operands.output())) {}

CommonScale::CommonScale(const Operands& operands, int extraBits) {
    const AffineMap first(operands.input(0));
    const AffineMap second(operands.input(1));
    const double twiceLargest = 2.0 * std::max(first.scale, second.scale);
    left = {QuantizedMultiplier(first.scale / twiceLargest), first.zeroPoint, extraBits};
    right = {QuantizedMultiplier(second.scale / twiceLargest), second.zeroPoint, extraBits};
    scale = std::ldexp(twiceLargest, -extraBits);
}

Requantizer sumRequantizer(const CommonScale& common, const Operands& operands) {
    return {common.scale / AffineMap(operands.output()).scale, operands};
}

Requantizer squareRequantizer(const CommonScale& common, const Operands& operands) {
    return {common.scale * common.scale / AffineMap(operands.output()).scale, operands};
}

Requantizer productRequantizer(const Operands& operands) {
    return rescaled(operands, AffineMap(operands.input(1)).scale);
}

Requantizer rescaled(const Operands& operands, float slope) {
    return {AffineMap(operands.input()).scale * slope / AffineMap(operands.output()).scale, operands};
}

Requantizer totalRequantizer(const Operands& operands, std::int64_t divisor) {
    Requantizer output(double{AffineMap(operands.input()).scale} / AffineMap(operands.output()).scale,
                       operands);
    // TFLite divides the mantissa, and keeps as many of its bits as it can.
    QuantizedMultiplier& multiplier = output.multiplier;
    const int bits = std::min({static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor))) - 1, 32,
                               31 + multiplier.shift});
    multiplier.mantissa = static_cast<std::int32_t>((std::int64_t{multiplier.mantissa} << bits) / divisor);
    multiplier.shift -= bits;
    return output;
}

}  // namespace arenascope
