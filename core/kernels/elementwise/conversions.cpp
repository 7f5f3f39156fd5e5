#include <cmath>

#include "core/ir/operators/operand_checks.h"
#include "core/kernels/elementwise/elementwise.h"
#include "core/kernels/ggml_blocks.h"
#include "core/kernels/integer_math.h"

namespace arenascope {
namespace {

bool hasOneScale(const Tensor& tensor) {
    return holdsQuantized(tensor) && tensor.quantization.scales.size() == 1;
}

/// Rounds as std::round does, in a form that vectorises. NaN gives the lowest value.
template <typename T>
ForwardKernel quantizingKernel(AffineMap map) {
    const auto lowest = static_cast<float>(std::numeric_limits<T>::min() - map.zeroPoint);
    const auto highest = static_cast<float>(std::numeric_limits<T>::max() - map.zeroPoint);
    return mapKernel<float, T>([=](float value) {
        constexpr float justBelowHalf = 0x1.fffffep-2F;
        const float bounded = std::min(highest, std::max(lowest, value / map.scale));
        return static_cast<std::int32_t>(bounded + std::copysign(justBelowHalf, bounded)) + map.zeroPoint;
    });
}

ForwardKernel prepareQuantize(const Operands& operands) {
    const Tensor& input = operands.input();
    if (input.type == ElementType::Float32 && hasOneScale(operands.output())) {
        const AffineMap to(operands.output());
        return forNarrowType(operands.output().type,
                             [to]<typename T>(T /*tag*/) { return quantizingKernel<T>(to); });
    }
    if (isFloating(input.type) || input.quantization.scales.size() > 1 ||
        operands.output().quantization.scales.size() > 1) {
        return mapReals(operands, std::identity());
    }
    const AffineMap from(input);
    const AffineMap to(operands.output());
    const auto requantize = [from, output = Requantizer(double{from.scale} / to.scale, operands)](
                                std::int32_t stored) { return output(wrappingAdd(stored, -from.zeroPoint)); };
    return isNarrowInteger(input.type) ? mapQuantized(operands, requantize)
                                       : mapIntegers(operands, requantize);
}

ForwardKernel prepareDequantize(const Operands& operands) {
    requireFloat32(operands.output());
    if (operands.input().type == ElementType::Float16) {
        return mapKernel<std::uint16_t, float>([](std::uint16_t bits) { return fromHalf(bits); });
    }
    if (!hasOneScale(operands.input())) {
        return mapReals(operands, std::identity());
    }
    return forNarrowType(operands.input().type, [map = AffineMap(operands.input())]<typename T>(T /*tag*/) {
        return mapKernel<T, float>(
            [map](T stored) { return map.scale * static_cast<float>(stored - map.zeroPoint); });
    });
}

/// CAST converts stored values, and knows nothing of scales.
ForwardKernel prepareCast(const Operands& operands) {
    const ElementType from = operands.input().type;
    const ElementType to = operands.output().type;
    if (isFloating(from) && to == ElementType::Bool) {
        requireFloat32(operands.input());
        return mapKernel<float, std::uint8_t>([](float value) { return value != 0; });
    }
    if (from == ElementType::Int32 && to == ElementType::Float32) {
        return mapKernel<std::int32_t, float>(std::identity());
    }
    if (from == ElementType::Float32 && to == ElementType::Int32) {
        // As the general kernel does, it keeps the low bits of what is too large.
        return mapKernel<float, std::int32_t>(
            [](float value) { return std::abs(value) < 0x1p62F ? static_cast<std::int64_t>(value) : 0; });
    }
    return isFloating(from) && isFloating(to) ? mapReals(operands, std::identity())
                                              : mapIntegers(operands, std::identity());
}

}  // namespace

KernelRows conversionKernels() {
    return {
        {OpCode::QUANTIZE, {prepareQuantize, nullptr, "float32, int8, uint8, int16, int32"}},
        {OpCode::DEQUANTIZE,
         {prepareDequantize, nullptr, "float16, int4, uint4, int8, uint8, int16, blocks"}},
        {OpCode::CAST, {prepareCast, nullptr, "float32, float64, integers, bool; from float16 and int4"}},
    };
}

}  // namespace arenascope
