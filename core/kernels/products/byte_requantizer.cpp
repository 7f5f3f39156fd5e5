#include "core/kernels/products/byte_requantizer.h"

#include "core/kernels/products/vector_targets.h"

// Highway compiles this file once for each instruction set, and picks one as the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/products/byte_requantizer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arenascope::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

using Int32Tag = simd::CappedTag<std::int32_t, 16>;
using Int32Vector = simd::Vec<Int32Tag>;

HWY_INLINE Int32Vector loadSums(const std::int32_t* sums) {
    return simd::LoadU(Int32Tag(), sums);
}

HWY_INLINE Int32Vector loadSums(const float* sums) {
    return simd::ConvertTo(Int32Tag(), simd::LoadU(simd::Rebind<float, Int32Tag>(), sums));
}

/// roundingDoublingHighMultiply of each lane. It reads one mantissa more than it uses.
HWY_INLINE Int32Vector highProducts(Int32Vector values, const std::int32_t* mantissas) {
    const Int32Tag tag;
#if HWY_TARGET == HWY_SCALAR
    return simd::Set(tag, roundingDoublingHighMultiply(simd::GetLane(values), *mantissas));
#else
    const simd::Repartition<std::uint64_t, Int32Tag> pairs;
    const Int32Vector oddValues = simd::BitCast(tag, simd::ShiftRight<32>(simd::BitCast(pairs, values)));
    const auto oddProducts = simd::BitCast(pairs, simd::MulEven(oddValues, simd::LoadU(tag, mantissas + 1)));
    const auto evenProducts = simd::BitCast(pairs, simd::MulEven(values, simd::LoadU(tag, mantissas)));
    const auto half = simd::Set(pairs, 1 << 30);
    const auto odd = simd::ShiftLeft<1>(oddProducts + half);
    const auto even = simd::ShiftRight<31>(evenProducts + half);
    return simd::OddEven(simd::BitCast(tag, odd), simd::BitCast(tag, even));
#endif
}

template <typename Sum>
std::size_t requantize(const ByteRequantizer& constants, std::span<const Sum> sums,
                       const std::int32_t* biases, std::byte* output) {
    const Int32Tag tag;
    const simd::Rebind<std::uint32_t, Int32Tag> words;
    const simd::Rebind<std::uint8_t, Int32Tag> bytes;
    const Int32Vector zeroPoint = simd::Set(tag, constants.zeroPoint);
    const Int32Vector low = simd::Set(tag, constants.range.low);
    const Int32Vector high = simd::Set(tag, constants.range.high);
    const std::int32_t* mantissas = constants.mantissas.data();
    const std::int32_t* shifts = constants.shiftsLessOne.data();
    const std::size_t count = std::min(sums.size(), constants.shiftsLessOne.size());
    std::size_t index = 0;
    for (; index + simd::Lanes(tag) <= count; index += simd::Lanes(tag)) {
        Int32Vector values = loadSums(&sums[index]) + simd::LoadU(tag, biases + index);
        values = highProducts(values, mantissas + index);
        // One less for negative values turns rounding halves up into rounding them away from zero.
        values = (values + simd::BroadcastSignBit(values)) >> simd::LoadU(tag, shifts + index);
        values = simd::ShiftRight<1>(values + simd::Set(tag, 1)) + zeroPoint;
        values = simd::Min(simd::Max(values, low), high);
        simd::StoreU(simd::TruncateTo(bytes, simd::BitCast(words, values)), bytes,
                     reinterpret_cast<std::uint8_t*>(output + index));
    }
    return index;
}

constexpr auto& requantizeIntegers = requantize<std::int32_t>;
constexpr auto& requantizeFloats = requantize<float>;

}  // namespace
}  // namespace arenascope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arenascope {

HWY_EXPORT(requantizeIntegers);
HWY_EXPORT(requantizeFloats);

ByteRequantizer::ByteRequantizer(std::span<const QuantizedMultiplier> multipliers, std::int32_t zeroPoint,
                                 ActivationRange<std::int32_t> range)
    : zeroPoint(zeroPoint), range(range) {
    const auto large = [](const QuantizedMultiplier& each) { return each.shift >= 0 && each.mantissa != 0; };
    if (std::ranges::any_of(multipliers, large)) {
        return;
    }
    for (const QuantizedMultiplier& multiplier : multipliers) {
        mantissas.push_back(multiplier.mantissa);
        shiftsLessOne.push_back(std::max(-multiplier.shift - 1, 0));
    }
    mantissas.push_back(0);
}

std::size_t ByteRequantizer::write(std::span<const std::int32_t> sums, const std::int32_t* biases,
                                   std::byte* output) const {
    return HWY_DYNAMIC_DISPATCH(requantizeIntegers)(*this, sums, biases, output);
}

std::size_t ByteRequantizer::write(std::span<const float> sums, const std::int32_t* biases,
                                   std::byte* output) const {
    return HWY_DYNAMIC_DISPATCH(requantizeFloats)(*this, sums, biases, output);
}

}  // namespace arenascope
#endif
