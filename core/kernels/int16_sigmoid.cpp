#include "core/kernels/int16_sigmoid.h"

#include <array>
#include <cmath>

#include "core/kernels/fixed_point.h"

namespace arenascope {
namespace {

constexpr int lastPoint = 255;

/// The logistic function from 0 on, in steps of 1/24, times 2^16.
const std::array<std::int32_t, lastPoint + 1>& logisticPoints() {
    static const auto table = [] {
        const auto exact = [](int point) { return 65536 / (1 + std::exp(-point / 24.0)); };
        std::array<std::int32_t, lastPoint + 1> points{};
        for (int point = 0; point < lastPoint; ++point) {
            // A straight piece sags by an eighth of the bend; each point moves up by half of that.
            const double bend = 2 * exact(point) - exact(point - 1) - exact(point + 1);
            points[point] = roundToInteger(exact(point) + bend / 16);
        }
        points.back() = UINT16_MAX;
        return points;
    }();
    return table;
}

/// The runtimes take a scale that is near enough to a power of two as that power.
bool isNearPowerOfTwo(float scale, int exponent) {
    return std::abs(std::log2(scale) - static_cast<float>(exponent)) < 1e-3F;
}

}  // namespace

bool Int16Sigmoid::suits(const Operands& operands) {
    const AffineMap output(operands.output());
    return operands.input().type == ElementType::Int16 && AffineMap(operands.input()).zeroPoint == 0 &&
           output.zeroPoint == 0 && isNearPowerOfTwo(output.scale, -15);
}

Int16Sigmoid::Int16Sigmoid(const Operands& operands) : tanh_(operands.op->code == OpCode::TANH) {
    const float scale = AffineMap(operands.input()).scale;
    double factor = 3.0 * 4096 * scale;
    if (isNearPowerOfTwo(scale, -12) || (tanh_ && isNearPowerOfTwo(scale, -11))) {
        factor = std::round(factor);
    }
    for (; factor <= INT16_MAX / 2.0 && shift_ <= 30; ++shift_) {
        factor *= 2;
    }
    multiplier_ = static_cast<std::int64_t>(std::min(factor, 0x1p30));
}

Int16Sigmoid::Int16Sigmoid(OpCode function, int exponent)
    : tanh_(function == OpCode::TANH),
      multiplier_(std::int64_t{3} << std::max(exponent + 12, 0)),
      shift_(std::max(-exponent - 12, 0)) {}

/// tanh(x) is 2 * logistic(2 * x) - 1, so it goes through the table twice as fast.
std::int32_t Int16Sigmoid::operator()(std::int32_t stored) const {
    const std::int64_t position = (stored * multiplier_ + ((std::int64_t{1} << shift_) >> 1)) >> shift_;
    const int pieceBits = tanh_ ? 8 : 9;
    const std::int64_t point = std::abs(position) >> pieceBits;
    const std::int64_t alongPiece = std::abs(position) - (point << pieceBits);
    const auto& points = logisticPoints();
    const std::int64_t beyondTable = tanh_ ? UINT16_MAX : UINT16_MAX - 1;
    const std::int64_t value =
        point >= lastPoint ? beyondTable << pieceBits
                           : (points[point] << pieceBits) + alongPiece * (points[point + 1] - points[point]);

    const std::int64_t half = std::int64_t{32768} << pieceBits;
    const std::int64_t aboveHalf = position >= 0 ? value - half : half - value - 1;
    const int droppedBits = tanh_ ? 8 : 10;
    return static_cast<std::int32_t>((aboveHalf + (tanh_ ? 0 : half) + (1 << (droppedBits - 1))) >>
                                     droppedBits);
}

}  // namespace arenascope
