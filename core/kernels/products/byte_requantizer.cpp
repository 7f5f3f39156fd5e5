#include "core/kernels/products/byte_requantizer.h"

#include "core/kernels/products/simd.h"

namespace arenascope {
namespace {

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
    const auto roundedProducts = [&](Int32Vector evenLanes, const std::int32_t* factors) {
        const auto products = simd::MulEven(evenLanes, simd::LoadU(tag, factors));
        return simd::BitCast(pairs, products) + simd::Set(pairs, 1 << 30);
    };
    const Int32Vector oddValues = simd::BitCast(tag, simd::ShiftRight<32>(simd::BitCast(pairs, values)));
    const auto odd = simd::ShiftLeft<1>(roundedProducts(oddValues, mantissas + 1));
    const auto even = simd::ShiftRight<31>(roundedProducts(values, mantissas));
    return simd::OddEven(simd::BitCast(tag, odd), simd::BitCast(tag, even));
#endif
}

}  // namespace

ByteRequantizer::ByteRequantizer(std::span<const QuantizedMultiplier> multipliers, std::int32_t zeroPoint,
                                 ActivationRange<std::int32_t> range)
    : zeroPoint_(zeroPoint), range_(range) {
    const auto large = [](const QuantizedMultiplier& each) { return each.shift >= 0 && each.mantissa != 0; };
    if (std::ranges::any_of(multipliers, large)) {
        return;
    }
    for (const QuantizedMultiplier& multiplier : multipliers) {
        mantissas_.push_back(multiplier.mantissa);
        shiftsLessOne_.push_back(std::max(-multiplier.shift - 1, 0));
    }
    mantissas_.push_back(0);
}

template <typename Sum>
std::size_t ByteRequantizer::write(std::span<const Sum> sums, const std::int32_t* biases,
                                   std::byte* output) const {
    std::size_t index = 0;
    if constexpr (!std::is_same_v<Sum, double>) {
        const Int32Tag tag;
        const simd::Rebind<std::uint32_t, Int32Tag> words;
        const simd::Rebind<std::uint8_t, Int32Tag> bytes;
        const Int32Vector zeroPoint = simd::Set(tag, zeroPoint_);
        const Int32Vector low = simd::Set(tag, range_.low);
        const Int32Vector high = simd::Set(tag, range_.high);
        const std::int32_t* mantissas = mantissas_.data();
        const std::int32_t* shifts = shiftsLessOne_.data();
        const std::size_t count = std::min(sums.size(), shiftsLessOne_.size());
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
    }
    return index;
}

template std::size_t ByteRequantizer::write(std::span<const float>, const std::int32_t*, std::byte*) const;
template std::size_t ByteRequantizer::write(std::span<const std::int32_t>, const std::int32_t*,
                                            std::byte*) const;
template std::size_t ByteRequantizer::write(std::span<const double>, const std::int32_t*, std::byte*) const;

}  // namespace arenascope
