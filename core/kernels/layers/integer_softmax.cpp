#include "core/kernels/layers/integer_softmax.h"

#include <array>
#include <bit>
#include <cmath>

#include "core/base/error.h"
#include "core/kernels/fixed_point.h"
#include "core/kernels/int16_curve.h"
#include "core/kernels/portable/kernels.h"

// Qm names a fixed-point number of 32 bits, m of them before the point.

namespace arenascope {
namespace {

constexpr std::int32_t largestQ0 = std::numeric_limits<std::int32_t>::max();

std::int32_t toFixedPoint(double value, int integerBits) {
    return saturate<std::int32_t>(std::llround(std::ldexp(value, 31 - integerBits)));
}

/// Q5 to Q0, for a value of at most 0: a Taylor series about -1/8, times a constant for each higher bit.
std::int32_t negativeExponential(std::int32_t value) {
    constexpr auto times = roundingDoublingHighMultiply;
    constexpr int quarterBit = 24;
    constexpr std::int32_t quarter = 1 << quarterBit;
    const std::int32_t fraction = (value & (quarter - 1)) - quarter;
    const std::int32_t x = fraction * 32 + toFixedPoint(0.125, 0);
    const std::int32_t x2 = times(x, x);
    const std::int32_t cubeAndBeyond =
        times(roundingShiftRight(times(x2, x2), 2) + times(x2, x), toFixedPoint(1.0 / 3, 0));
    const std::int32_t centre = toFixedPoint(std::exp(-0.125), 0);
    std::int32_t result = wrappingAdd(centre, times(centre, x + roundingShiftRight(cubeAndBeyond + x2, 1)));
    for (int bit = quarterBit; bit < 31; ++bit) {
        if ((((fraction - value) >> bit) & 1) != 0) {
            result = times(result, toFixedPoint(std::exp(-std::ldexp(0.25, bit - quarterBit)), 0));
        }
    }
    return value == 0 ? largestQ0 : result;
}

double softmaxFactor(const Operands& operands) {
    const double factor = double{AffineMap(operands.input()).scale} * operands.options().beta;
    require(factor >= 0, "there is no integer kernel for a beta of {}", operands.options().beta);
    return factor;
}

/// Calls `work` with each row of the input and of the output.
template <typename In, typename Out, typename Work>
ForwardKernel rowByRow(std::int64_t classes, Work work) {
    return {[classes, work = std::move(work)](const ForwardCall& call) {
        const std::span<const In> input = viewAs<In>(call.inputs[0]);
        for (std::size_t first = 0; first < input.size(); first += classes) {
            work(input.subspan(first, classes), viewAs<Out>(call.outputs[0]).subspan(first, classes));
        }
    }};
}

/// The format fixes the output's scale: its whole range stands for 0 to 1.
template <typename In, typename Out>
ForwardKernel byteSoftmax(const SoftmaxTable& exponentials, std::int64_t classes) {
    constexpr int sumBits = 12;
    return rowByRow<In, Out>(classes, [exponentials](std::span<const In> input, std::span<Out> output) {
        const In largest = std::ranges::max(input);
        std::uint64_t sum = 0;
        for (const In value : input) {
            sum += roundingShiftRight(exponentials[largest - value], sumBits);
        }
        const int width = static_cast<int>(std::bit_width(sum));
        const auto fraction = static_cast<std::int32_t>(((sum << (64 - width)) >> 32) & largestQ0);
        const std::int32_t reciprocal = as_reciprocal(fraction);
        const int shift = width - 1 + sumBits - 8 * static_cast<int>(sizeof(Out));
        std::ranges::transform(input, output.begin(), [&](In value) {
            // After a faulty plan the output may lie over the input, and change it under us.
            const auto distance = static_cast<std::uint8_t>(largest - value);
            const std::int32_t share = roundingDoublingHighMultiply(reciprocal, exponentials[distance]);
            return saturate<Out>((shift > 31 ? 0 : roundingShiftRight(share, shift)) +
                                 std::numeric_limits<Out>::min());
        });
    });
}

template <typename T>
ForwardKernel byteLogSoftmax(double inputScale, AffineMap map, std::int64_t classes) {
    return rowByRow<T, T>(classes, [inputScale, map](std::span<const T> input, std::span<T> output) {
        const T largest = std::ranges::max(input);
        double sum = 0;
        for (const T value : input) {
            sum += std::exp((value - largest) * inputScale);
        }
        std::ranges::transform(input, output.begin(), [&, logSum = std::log(sum)](T value) {
            return saturate<T>(roundToInteger(((value - largest) * inputScale - logSum) / map.scale) +
                               map.zeroPoint);
        });
    });
}

ForwardKernel int16Softmax(double factor, std::int64_t classes) {
    static const Int16Curve exponential([](float x) { return 32768 * std::exp(x); }, -10, 0);
    static const Int16Curve reciprocal([](float x) { return 32768 / (1 + x); }, 0, 1);
    const QuantizedMultiplier toCurve(factor / (10.0 / 65535));
    using T = std::int16_t;
    return rowByRow<T, T>(classes, [toCurve](std::span<const T> input, std::span<T> output) {
        const T largest = std::ranges::max(input);
        std::uint64_t sum = 0;
        std::ranges::transform(input, output.begin(), [&](T value) {
            const std::int32_t power = exponential(wrappingAdd(toCurve.apply(value - largest), 32767));
            sum += power;
            return static_cast<T>(power);
        });
        const int width = static_cast<int>(std::bit_width(sum | 2));
        const auto mantissa = static_cast<std::int32_t>((((sum << (64 - width)) >> 33) + (1 << 13)) >> 14);
        const std::int64_t share = reciprocal(mantissa - 65536 - 32768);
        for (T& value : output) {
            value = saturate<T>((value * share + (std::int64_t{1} << (width - 2))) >> (width - 1));
        }
    });
}

}  // namespace

SoftmaxTable softmaxExponentials(const Operands& operands) {
    const QuantizedMultiplier toQ5(std::clamp<double>(std::ldexp(softmaxFactor(operands), 26), 0, largestQ0));
    const auto radius = static_cast<std::int64_t>(std::ldexp(31.0, 26 - toQ5.shift));
    SoftmaxTable exponentials{};
    for (std::int32_t distance = 0; distance < 256 && distance <= radius; ++distance) {
        exponentials[distance] = negativeExponential(toQ5.apply(-distance));
    }
    return exponentials;
}

ForwardKernel prepareIntegerSoftmax(const Operands& operands, std::int64_t classes) {
    using Types = std::pair<ElementType, ElementType>;
    using enum ElementType;
    const Types types{operands.input().type, operands.output().type};
    const bool logarithm = operands.op->code == OpCode::LOG_SOFTMAX;
    const double scale = AffineMap(operands.input()).scale;

    if (types == Types{Int8, Int8}) {
        return logarithm ? byteLogSoftmax<std::int8_t>(scale, AffineMap(operands.output()), classes)
                         : byteSoftmax<std::int8_t, std::int8_t>(softmaxExponentials(operands), classes);
    }
    if (types == Types{UInt8, UInt8}) {
        return logarithm ? byteLogSoftmax<std::uint8_t>(scale, AffineMap(operands.output()), classes)
                         : byteSoftmax<std::uint8_t, std::uint8_t>(softmaxExponentials(operands), classes);
    }
    if (!logarithm && types == Types{Int8, Int16}) {
        return byteSoftmax<std::int8_t, std::int16_t>(softmaxExponentials(operands), classes);
    }
    require(!logarithm && types == Types{Int16, Int16}, "no kernel for {} into {}", typeName(types.first),
            typeName(types.second));
    return int16Softmax(softmaxFactor(operands), classes);
}

}  // namespace arenascope
