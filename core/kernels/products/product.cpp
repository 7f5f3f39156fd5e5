#include "core/kernels/products/product.h"

#include <cstring>

#include "core/kernels/products/vector_targets.h"
#include "core/kernels/workspace_layout.h"

// Highway compiles this file once for each instruction set, and picks one as the program runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernels/products/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace arenascope::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

/// Twelve vectors of sums, two of weights and one of inputs fill the sixteen registers of AVX2. AVX-512 has
/// twice as many.
constexpr std::size_t tileRows = 6;
constexpr std::size_t tileVectors = HWY_TARGET == HWY_AVX3 ? 4 : 2;

/// A lane of int32 holds the terms of one step.
template <typename Tag, typename Value>
HWY_INLINE auto loadLanes(Tag tag, const Value* values) {
    return simd::LoadU(tag, reinterpret_cast<const SumOf<Value>*>(values));
}

template <typename Tag, typename Value>
HWY_INLINE auto broadcastLane(Tag tag, const Value* values) {
    SumOf<Value> lane;
    std::memcpy(&lane, values, sizeof lane);
    return simd::Set(tag, lane);
}

template <typename Tag, typename Vector>
HWY_INLINE Vector addByteProducts([[maybe_unused]] Tag tag, Vector left, Vector right, Vector sums) {
#if HWY_TARGET == HWY_AVX3
    // Highway 1.0 has no dot product of bytes, and does not tell VNNI apart from later extensions.
    asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(left.raw), "v"(right.raw));
#else
    for (int bit = 0; bit < 32; bit += 8) {
        sums += (simd::ShiftRightSame(left, bit) & simd::Set(tag, 255)) *
                simd::ShiftRight<24>(simd::ShiftLeftSame(right, 24 - bit));
    }
#endif
    return sums;
}

template <typename Value, typename Tag, typename Vector>
HWY_INLINE Vector multiplyAdd([[maybe_unused]] Tag tag, Vector left, Vector right, Vector sums) {
    if constexpr (std::is_floating_point_v<Value>) {
        return simd::MulAdd(left, right, sums);
    } else if constexpr (sizeof(Value) == 1) {
        return addByteProducts(tag, left, right, sums);
    } else {
#if HWY_TARGET == HWY_SCALAR
        const Vector lowLeft = simd::ShiftRight<16>(simd::ShiftLeft<16>(left));
        const Vector lowRight = simd::ShiftRight<16>(simd::ShiftLeft<16>(right));
        return sums + lowLeft * lowRight + simd::ShiftRight<16>(left) * simd::ShiftRight<16>(right);
#else
        const simd::Repartition<std::int16_t, Tag> terms;
        Vector rest = simd::Zero(tag);
        const Vector first = simd::ReorderWidenMulAccumulate(
            tag, simd::BitCast(terms, left), simd::BitCast(terms, right), simd::Zero(tag), rest);
        return sums + simd::RearrangeToOddPlusEven(first, rest);
#endif
    }
}

/// A strip of the result, `Vectors` times `Lanes` columns wide, worked off in tiles that stay in registers.
template <typename Value, bool ByColumn, std::size_t Lanes, std::size_t Vectors>
class Strip {
public:
    static constexpr std::int64_t width = Lanes * Vectors;

    Strip(const Product<Value>& product, std::int64_t column)
        : product_(product),
          left_(product.left + (ByColumn ? column : 0)),
          right_(product.right + column / panelColumns * product.panelStride +
                 column % panelColumns * termsPerStep<Value>),
          result_(product.result + column) {}

    template <std::size_t Rows = tileRows>
    void multiplyFrom(std::size_t row) const {
        for (; row + Rows <= product_.leftRows.size(); row += Rows) {
            multiplyTile<Rows>(row);
        }
        // Odd heights are rare, and not worth the time to compile them.
        if constexpr (Rows > 1) {
            multiplyFrom<(Rows > 2 ? Rows - 2 : 1)>(row);
        }
    }

private:
    using Tag = simd::CappedTag<SumOf<Value>, Lanes>;
    using Vector = simd::Vec<Tag>;

    template <std::size_t Rows>
    HWY_INLINE void multiplyTile(std::size_t firstRow) const {
        const Value* left[Rows];
        Vector sums[Rows * Vectors];
        const std::int64_t panelStride = product_.panelStride;
#pragma GCC unroll 16
        for (std::size_t cell = 0; cell < Rows * Vectors; ++cell) {
            left[cell / Vectors] = left_ + product_.leftRows[firstRow + cell / Vectors];
            sums[cell] = simd::Zero(Tag());
        }
        for (std::size_t step = 0; step < product_.leftSteps.size(); ++step) {
            const std::int64_t leftStep = product_.leftSteps[step];
            const Value* right = right_ + product_.rightSteps[step];
#pragma GCC unroll 16
            for (std::size_t cell = 0; cell < Rows * Vectors; ++cell) {
                const Value* values = left[cell / Vectors] + leftStep;
                const std::size_t lane = cell % Vectors * Lanes;
                const Vector input =
                    ByColumn ? loadLanes(Tag(), values + lane) : broadcastLane(Tag(), values);
                const Vector weights = loadLanes(Tag(), right + lane / panelColumns * panelStride +
                                                            lane % panelColumns * termsPerStep<Value>);
                sums[cell] = multiplyAdd<Value>(Tag(), input, weights, sums[cell]);
            }
        }
        const bool add = product_.add;
        const std::int64_t* resultRows = &product_.resultRows[firstRow];
        SumOf<Value>* result = result_;
#pragma GCC unroll 16
        for (std::size_t cell = 0; cell < Rows * Vectors; ++cell) {
            SumOf<Value>* target = result + resultRows[cell / Vectors] + cell % Vectors * Lanes;
            simd::StoreU(add ? sums[cell] + simd::LoadU(Tag(), target) : sums[cell], Tag(), target);
        }
    }

    const Product<Value>& product_;
    const Value* left_;
    const Value* right_;
    SumOf<Value>* result_;
};

/// Ever narrower strips take the last columns, so that nothing is read or written past a row's end.
template <typename Value, bool ByColumn,
          std::size_t Lanes = simd::MaxLanes(simd::CappedTag<SumOf<Value>, panelColumns>()),
          std::size_t Vectors = tileVectors>
void multiplyStrips(const Product<Value>& product, std::int64_t column) {
    using Columns = Strip<Value, ByColumn, Lanes, Vectors>;
    for (; column + Columns::width <= product.columns; column += Columns::width) {
        Columns(product, column).multiplyFrom(0);
    }
    if constexpr (Vectors > 1) {
        multiplyStrips<Value, ByColumn, Lanes, Vectors / 2>(product, column);
    } else if constexpr (Lanes > 1) {
        multiplyStrips<Value, ByColumn, Lanes / 2, 1>(product, column);
    }
}

constexpr auto& multiplyFloats = multiplyStrips<float, false>;
constexpr auto& multiplyIntegers = multiplyStrips<std::int16_t, false>;
constexpr auto &multiplyBytes = multiplyStrips < std::int8_t, false,
               HWY_TARGET == HWY_AVX3 ? panelColumns : 1, HWY_TARGET == HWY_AVX3 ? tileVectors : 1 > ;

// No model spends much time in doubles, so they get few tiles.
constexpr std::size_t doubleLanes = simd::MaxLanes(simd::CappedTag<double, 4>());
constexpr auto& multiplyDoubles = multiplyStrips<double, false, doubleLanes, 2>;
constexpr auto& multiplyFloatColumns = multiplyStrips<float, true>;
constexpr auto& multiplyDoubleColumns = multiplyStrips<double, true, doubleLanes, 2>;

}  // namespace
}  // namespace arenascope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace arenascope {

HWY_EXPORT(multiplyFloats);
HWY_EXPORT(multiplyIntegers);
HWY_EXPORT(multiplyBytes);
HWY_EXPORT(multiplyDoubles);
HWY_EXPORT(multiplyFloatColumns);
HWY_EXPORT(multiplyDoubleColumns);

OffsetList evenOffsets(std::int64_t count, std::int64_t stride) {
    OffsetList offsets(hostArrayLength<std::int64_t>(count));
    for (std::int64_t index = 0; index < count; ++index) {
        offsets[index] = index * stride;
    }
    return offsets;
}

OffsetList nestedOffsets(OffsetSpan outer, OffsetSpan inner) {
    OffsetList offsets;
    offsets.reserve(hostArrayLength<std::int64_t>(std::ssize(outer), std::ssize(inner)));
    for (const std::int64_t base : outer) {
        for (const std::int64_t offset : inner) {
            offsets.push_back(base + offset);
        }
    }
    return offsets;
}

void multiply(const Product<float>& product) {
    HWY_DYNAMIC_DISPATCH(multiplyFloats)(product, 0);
}

void multiply(const Product<std::int16_t>& product) {
    HWY_DYNAMIC_DISPATCH(multiplyIntegers)(product, 0);
}

namespace {

bool hasVnni() {
#if HWY_TARGETS & HWY_AVX3
    return (hwy::SupportedTargets() & HWY_AVX3) != 0 && __builtin_cpu_supports("avx512vnni");
#else
    return false;
#endif
}

}  // namespace

bool& prefersByteProducts() {
    static bool prefers = hasVnni();
    return prefers;
}

void multiply(const Product<std::int8_t>& product) {
    static const bool isFast = hasVnni();
    (isFast ? HWY_DYNAMIC_DISPATCH(multiplyBytes) : HWY_STATIC_DISPATCH(multiplyBytes))(product, 0);
}

void multiply(const Product<double>& product) {
    HWY_DYNAMIC_DISPATCH(multiplyDoubles)(product, 0);
}

void multiplyByColumn(const Product<float>& product) {
    HWY_DYNAMIC_DISPATCH(multiplyFloatColumns)(product, 0);
}

void multiplyByColumn(const Product<double>& product) {
    HWY_DYNAMIC_DISPATCH(multiplyDoubleColumns)(product, 0);
}

}  // namespace arenascope
#endif
