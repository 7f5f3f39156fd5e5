#include "core/kernels/products/vector_loops.h"

#include "core/kernels/products/vector_targets.h"

// Highway compiles this file once for each instruction set, and picks one as the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/products/vector_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arenascope::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

template <typename Value>
void widenTo(const std::uint8_t* bytes, std::uint8_t flipped, std::int32_t zero, Value* values,
             std::size_t count) {
    std::size_t index = 0;
    if constexpr (!std::is_same_v<Value, double>) {
        const simd::ScalableTag<Value> tag;
        const simd::RebindToSigned<decltype(tag)> integers;
        const simd::Rebind<std::uint8_t, decltype(tag)> narrow;
        const auto offset = simd::Set(integers, static_cast<simd::TFromD<decltype(integers)>>(zero));
        for (; index + simd::Lanes(tag) <= count; index += simd::Lanes(tag)) {
            const auto stored = simd::LoadU(narrow, bytes + index) ^ simd::Set(narrow, flipped);
            if constexpr (sizeof(Value) == 1) {
                simd::StoreU(simd::BitCast(tag, stored) - offset, tag, values + index);
            } else if constexpr (sizeof(Value) == 2) {
                simd::StoreU(simd::PromoteTo(tag, stored) - offset, tag, values + index);
            } else {
                simd::StoreU(simd::ConvertTo(tag, simd::PromoteTo(integers, stored) - offset), tag,
                             values + index);
            }
        }
    }
    for (; index < count; ++index) {
        values[index] = static_cast<Value>((bytes[index] ^ flipped) - zero);
    }
}

void finishFloats(const float* sums, std::size_t count, const float* scales, const float* biases,
                  ActivationRange<float> range, float* results) {
    std::size_t index = 0;
    const auto finishAll = [&](auto tag) HWY_ATTR {
        const auto low = simd::Set(tag, range.low);
        const auto high = simd::Set(tag, range.high);
        for (; index + simd::Lanes(tag) <= count; index += simd::Lanes(tag)) {
            auto values = simd::MulAdd(simd::LoadU(tag, sums + index), simd::LoadU(tag, scales + index),
                                       simd::LoadU(tag, biases + index));
            values = simd::IfThenElse(values < low, low, values);  // Unlike Max, this keeps a NaN.
            simd::StoreU(simd::IfThenElse(values > high, high, values), tag, results + index);
        }
    };
    finishAll(simd::ScalableTag<float>());
    finishAll(simd::CappedTag<float, 1>());
}

constexpr auto& widenToBytes = widenTo<std::int8_t>;
constexpr auto& widenToIntegers = widenTo<std::int16_t>;
constexpr auto& widenToFloats = widenTo<float>;

}  // namespace
}  // namespace arenascope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arenascope {

HWY_EXPORT(widenToBytes);
HWY_EXPORT(widenToIntegers);
HWY_EXPORT(widenToFloats);
HWY_EXPORT(finishFloats);

template <typename Value>
void widenBytes(const std::uint8_t* bytes, std::uint8_t flipped, std::int32_t zero, std::span<Value> values) {
    if constexpr (std::is_same_v<Value, std::int8_t>) {
        HWY_DYNAMIC_DISPATCH(widenToBytes)(bytes, flipped, zero, values.data(), values.size());
    } else if constexpr (std::is_same_v<Value, std::int16_t>) {
        HWY_DYNAMIC_DISPATCH(widenToIntegers)(bytes, flipped, zero, values.data(), values.size());
    } else if constexpr (std::is_same_v<Value, float>) {
        HWY_DYNAMIC_DISPATCH(widenToFloats)(bytes, flipped, zero, values.data(), values.size());
    } else {
        HWY_STATIC_DISPATCH(widenTo)(bytes, flipped, zero, values.data(), values.size());
    }
}

template void widenBytes(const std::uint8_t*, std::uint8_t, std::int32_t, std::span<std::int8_t>);
template void widenBytes(const std::uint8_t*, std::uint8_t, std::int32_t, std::span<std::int16_t>);
template void widenBytes(const std::uint8_t*, std::uint8_t, std::int32_t, std::span<float>);
template void widenBytes(const std::uint8_t*, std::uint8_t, std::int32_t, std::span<double>);

void finishSums(std::span<const float> sums, const float* scales, const float* biases,
                ActivationRange<float> range, float* results) {
    HWY_DYNAMIC_DISPATCH(finishFloats)(sums.data(), sums.size(), scales, biases, range, results);
}

}  // namespace arenascope
#endif
