#include "core/ir/array.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/error.h"

namespace arenascope {
namespace {

/// Calls `use` with a value of the type's C++ counterpart; false if it has none.
template <typename Use>
bool withNumberType(ElementType type, const Use& use) {
    using enum ElementType;
    switch (type) {
        case Float16: return use(Eigen::half{}), true;
        case BFloat16: return use(Eigen::bfloat16{}), true;
        case Float32: return use(float{}), true;
        case Float64: return use(double{}), true;
        case Int8: return use(std::int8_t{}), true;
        case Int16: return use(std::int16_t{}), true;
        case Int32: return use(std::int32_t{}), true;
        case Int64: return use(std::int64_t{}), true;
        case Bool:
        case UInt8: return use(std::uint8_t{}), true;
        case UInt16: return use(std::uint16_t{}), true;
        case UInt32: return use(std::uint32_t{}), true;
        case UInt64: return use(std::uint64_t{}), true;
        default: return false;
    }
}

template <typename T>
T nearestOf(double value) {
    if constexpr (std::integral<T>) {
        using Limits = std::numeric_limits<T>;
        const double rounded = std::isnan(value) ? 0 : std::round(value);
        return rounded >= static_cast<double>(Limits::max())
                   ? Limits::max()
                   : static_cast<T>(std::max<double>(rounded, Limits::min()));
    } else {
        return static_cast<T>(value);
    }
}

/// E5M2 is the upper byte of a float16. E4M3 has no infinity, and only its largest code is not a number.
double float8Value(ElementType type, std::uint8_t stored) {
    if (type == ElementType::Float8E5M2) {
        return static_cast<double>(
            Eigen::numext::bit_cast<Eigen::half>(static_cast<std::uint16_t>(stored << 8)));
    }
    const int exponent = stored >> 3 & 15;
    const int mantissa = stored & 7;
    const double magnitude =
        (stored & 127) == 127 ? NAN : std::ldexp(exponent == 0 ? 2 * mantissa : 8 + mantissa, exponent - 10);
    return stored >= 128 ? -magnitude : magnitude;
}

}  // namespace

std::vector<double> storedValues(ElementType type, ConstData data) {
    std::vector<double> values;
    withNumberType(type, [&]<typename T>(T) {
        values.resize(data.size() / sizeof(T));
        std::ranges::transform(viewAs<T>(data), values.begin(),
                               [](T value) { return static_cast<double>(value); });
    });
    if (const int bits = bitsOf(type); bits == 2 || bits == 4) {
        const int signBit = type == ElementType::UInt4 ? 0 : 1 << (bits - 1);
        for (const std::uint8_t packed : viewAs<std::uint8_t>(data)) {
            for (int shift = 0; shift < 8; shift += bits) {
                values.push_back(((packed >> shift & ((1 << bits) - 1)) ^ signBit) - signBit);
            }
        }
    } else if (type == ElementType::Float8E4M3 || type == ElementType::Float8E5M2) {
        for (const std::uint8_t stored : viewAs<std::uint8_t>(data)) {
            values.push_back(float8Value(type, stored));
        }
    }
    return values;
}

std::vector<double> realValues(const Tensor& tensor, ConstData data) {
    std::vector<double> values = storedValues(tensor.type, data);
    values.resize(std::min<std::size_t>(values.size(), tensor.elements()));
    const auto& [scales, zeroPoints, axis] = tensor.quantization;
    if (scales.empty() || isFloating(tensor.type) || values.empty()) {
        return values;
    }
    const bool hasAxis = axis >= 0 && axis < tensor.rank();
    const std::size_t stride =
        hasAxis ? elementCount(Shape(tensor.shape.begin() + axis + 1, tensor.shape.end())) : 1;
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::size_t channel = index / stride % scales.size();
        const std::int64_t zero = zeroPoints.empty() ? 0 : zeroPoints[channel % zeroPoints.size()];
        values[index] = (values[index] - static_cast<double>(zero)) * scales[channel];
    }
    return values;
}

Array arrayOf(ElementType type, Shape shape, std::span<const double> values) {
    require(elementCount(shape) == std::ssize(values), "{} values do not fill the shape {}", values.size(),
            shapeText(shape));
    Array array{type, std::move(shape), {}};
    array.data.resize(sizeOf(type, array.shape).count());
    const bool converted = withNumberType(type, [&]<typename T>(T) {
        std::ranges::transform(values, viewAs<T>(MutableData(array.data)).begin(), [&](double value) {
            return nearestOf<T>(type == ElementType::Bool ? static_cast<double>(value != 0) : value);
        });
    });
    require(converted, "numbers cannot be converted to {}", typeName(type));
    return array;
}

bool isFloating(ElementType type) {
    using enum ElementType;
    return type == Float16 || type == BFloat16 || type == Float32 || type == Float64 || type == Float8E4M3 ||
           type == Float8E5M2;
}

}  // namespace arenascope
