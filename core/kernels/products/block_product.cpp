#include "core/kernels/products/block_product.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/kernels/fixed_point.h"
#include "core/kernels/ggml_blocks.h"
#include "core/kernels/products/vector_targets.h"

// Highway compiles this file once for each instruction set, and picks one as the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/products/block_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arenascope::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

constexpr std::size_t halfBlock = blockLength / 2;

using TermTag = simd::CappedTag<std::int16_t, halfBlock>;
#if HWY_TARGET == HWY_SCALAR
using BlockSumTag = simd::CappedTag<std::int32_t, 1>;
#else
using BlockSumTag = simd::Repartition<std::int32_t, TermTag>;
#endif

/// The lanes add up to the block's sum of products, without the scales.
template <bool Nibbles>
HWY_INLINE auto sumsOfBlock(const std::byte* weights, const std::int16_t* inputs) {
    const TermTag terms;
    const BlockSumTag tag;
    auto sums = simd::Zero(tag);
    auto rest = simd::Zero(tag);
    for (std::size_t at = 0; at < halfBlock; at += simd::Lanes(terms)) {
        simd::Vec<TermTag> low;
        simd::Vec<TermTag> high;
        if constexpr (Nibbles) {
            const auto both =
                simd::PromoteTo(terms, simd::LoadU(simd::Rebind<std::uint8_t, TermTag>(),
                                                   reinterpret_cast<const std::uint8_t*>(weights) + at));
            low = (both & simd::Set(terms, 15)) - simd::Set(terms, 8);
            high = simd::ShiftRight<4>(both) - simd::Set(terms, 8);
        } else {
            const simd::Rebind<std::int8_t, TermTag> bytes;
            const auto* stored = reinterpret_cast<const std::int8_t*>(weights) + at;
            low = simd::PromoteTo(terms, simd::LoadU(bytes, stored));
            high = simd::PromoteTo(terms, simd::LoadU(bytes, stored + halfBlock));
        }
        sums = simd::ReorderWidenMulAccumulate(tag, low, simd::LoadU(terms, inputs + at), sums, rest);
        sums = simd::ReorderWidenMulAccumulate(tag, high, simd::LoadU(terms, inputs + halfBlock + at), sums,
                                               rest);
    }
    return sums + rest;
}

template <bool Nibbles>
void multiplyBlockRows(const BlockProduct& product, const float* halves) {
    constexpr std::size_t blockBytes = 2 + (Nibbles ? halfBlock : blockLength);
    const simd::Rebind<float, BlockSumTag> reals;
    const std::size_t blocks = product.input.size() / blockLength;
    const std::byte* block = product.weights;
    for (float& result : product.result) {
        auto total = simd::Zero(reals);
        for (std::size_t at = 0; at < blocks; ++at, block += blockBytes) {
            std::uint16_t scale = 0;
            std::memcpy(&scale, block, sizeof scale);
            const auto sums = sumsOfBlock<Nibbles>(block + sizeof scale, product.rounded + at * blockLength);
            total += simd::ConvertTo(reals, sums) * simd::Set(reals, halves[scale] * product.scales[at]);
        }
        result = simd::GetLane(simd::SumOfLanes(reals, total));
    }
}

void multiplyBlocks(const BlockProduct& product, const float* halves) {
    product.type == ElementType::GgmlQ4 ? multiplyBlockRows<true>(product, halves)
                                        : multiplyBlockRows<false>(product, halves);
}

}  // namespace
}  // namespace arenascope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arenascope {

HWY_EXPORT(multiplyBlocks);

void multiply(const BlockProduct& product) {
    static const std::vector<float> halves = [] {
        std::vector<float> all(1 << 16);
        for (std::size_t bits = 0; bits < all.size(); ++bits) {
            all[bits] = fromHalf(static_cast<std::uint16_t>(bits));
        }
        return all;
    }();
    for (std::size_t first = 0; first < product.input.size(); first += blockLength) {
        const std::span<const float> values = product.input.subspan(first, blockLength);
        float largest = 0;
        for (const float value : values) {
            largest = std::max(largest, std::abs(value));
        }
        const float scale = largest / 127;
        const float inverse = scale == 0 ? 0 : 1 / scale;
        product.scales[first / blockLength] = halves[toHalf(scale)];
        std::ranges::transform(values, product.rounded + first, [inverse](float value) {
            return saturate<std::int8_t>(roundToInteger(value * inverse));
        });
    }
    HWY_DYNAMIC_DISPATCH(multiplyBlocks)(product, halves.data());
}

}  // namespace arenascope
#endif
