#include "core/kernels/integer_math.h"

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

}  // namespace arenascope
