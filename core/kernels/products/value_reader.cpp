#include "core/kernels/products/value_reader.h"

#include <utility>

#include "core/base/error.h"
#include "core/kernels/element_access.h"
#include "core/kernels/fixed_point.h"
#include "core/kernels/products/vector_loops.h"

namespace arenascope {
namespace {

void readFloats(ConstData data, std::int64_t first, std::int32_t /*zeroPoint*/, std::span<float> values) {
    std::copy_n(viewAs<float>(data).data() + first, values.size(), values.data());
}

template <typename Stored, typename Value>
void readIntegers(ConstData data, std::int64_t first, std::int32_t zeroPoint, std::span<Value> values) {
    const Stored* __restrict stored = viewAs<Stored>(data).data() + first;
    const auto zero = static_cast<Stored>(zeroPoint);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<Value>(stored[index] - zero);
    }
}

/// With its sign bit flipped, an int8 is a uint8 that is 128 larger.
template <std::uint8_t SignBit, typename Value>
void readBytes(ConstData data, std::int64_t first, std::int32_t zeroPoint, std::span<Value> values) {
    widenBytes(viewAs<std::uint8_t>(data).data() + first, SignBit, zeroPoint + SignBit, values);
}

/// Several elements a byte, the first in its lowest bits. Only unsigned ones have a zero point.
template <int Bits, bool Signed, typename Value>
void readPacked(ConstData data, std::int64_t first, std::int32_t zeroPoint, std::span<Value> values) {
    constexpr int signBit = 1 << (Bits - 1);
    for (Value& value : values) {
        const int field =
            (std::to_integer<int>(data[first * Bits / 8]) >> (first * Bits % 8)) & (2 * signBit - 1);
        value = static_cast<Value>(Signed ? (field ^ signBit) - signBit : field - zeroPoint);
        ++first;
    }
}

}  // namespace

template <typename Value>
ValueReader<Value>::ValueReader(const Tensor& tensor, ProductSide side) {
    zeroPoint_ = tensor.quantization.scales.size() > 1 ? 0 : AffineMap(tensor).zeroPoint;
    if (sizeof(Value) == 1 && side == ProductSide::Left) {
        const std::int32_t lowest = tensor.type == ElementType::Int8 ? INT8_MIN : 0;
        zero_ = static_cast<Value>(std::exchange(zeroPoint_, lowest) - lowest);
    }
    if (holdsBlocks(tensor) && std::is_same_v<Value, float>) {
        read_ = [blocks = ElementAccess(tensor)](ConstData data, std::int64_t first, std::int32_t,
                                                 std::span<Value> values) {
            std::ranges::generate(values, [&] { return static_cast<Value>(blocks.real(data, first++)); });
        };
        return;
    }
    require(!tensor.encoded, "no kernel for sparse or compressed weights");
    switch (tensor.type) {
        case ElementType::Int2: read_ = readPacked<2, true, Value>; break;
        case ElementType::Int4: read_ = readPacked<4, true, Value>; break;
        case ElementType::UInt4: read_ = readPacked<4, false, Value>; break;
        case ElementType::Int8: read_ = readBytes<0x80, Value>; break;
        case ElementType::UInt8: read_ = readBytes<0, Value>; break;
        case ElementType::Int16:
            if constexpr (std::is_floating_point_v<Value>) {
                read_ = readIntegers<std::int16_t, Value>;
            }
            break;
        case ElementType::Float32:
            if constexpr (std::is_same_v<Value, float>) {
                read_ = readFloats;
            }
            break;
        default: break;
    }
    require(read_ != nullptr, "no kernel for an operand of {} here", typeName(tensor.type));
}

template class ValueReader<float>;
template class ValueReader<std::int8_t>;
template class ValueReader<std::int16_t>;
template class ValueReader<double>;

}  // namespace arenascope
