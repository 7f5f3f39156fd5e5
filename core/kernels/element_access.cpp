#include "core/kernels/element_access.h"

#include <bit>
#include <cmath>

#include "core/ir/operators/operand_checks.h"
#include "core/ir/operators/shape_math.h"
#include "core/kernels/ggml_blocks.h"

namespace arenascope {
namespace {

/// The first of two elements in a byte is in its low half.
std::int64_t nibbleAt(ConstData data, std::int64_t index) {
    return viewAs<std::uint8_t>(data)[index / 2] >> (index % 2 * 4) & 0xF;
}

template <typename T>
void storeAs(MutableData data, std::int64_t index, auto value) {
    viewAs<T>(data)[index] = static_cast<T>(value);
}

}  // namespace

void failForType(ElementType type) {
    fail("there is no kernel for {}", typeName(type));
}

std::int64_t elementWidth(const Tensor& tensor) {
    if (bitsOf(tensor.type) < 8) {
        failForType(tensor.type);
    }

    return bitsOf(tensor.type) / 8;
}

bool holdsQuantized(const Tensor& tensor) {
    return isNarrowInteger(tensor.type) && tensor.quantization.present();
}

void requireFloat32(const Tensor& tensor) {
    if (tensor.type != ElementType::Float32) {
        failForType(tensor.type);
    }
}

void requireFitsInt64(const Tensor& tensor) {
    if (isFloating(tensor.type) || tensor.type == ElementType::UInt64) {
        failForType(tensor.type);
    }
}

struct ElementAccess::Blocks {
    BlockScales given;
    ElementAccess scales;
    ElementAccess zeroPoints;
};

ElementAccess::ElementAccess(const Tensor& tensor) : type_(tensor.type), maps_{AffineMap(tensor, 0)} {
    using enum ElementType;
    if ((bitsOf(type_) == 0 && !isGgml(type_)) || type_ == Complex64 || type_ == Complex128 ||
        type_ == Resource || type_ == Int2 || type_ == Float8E4M3 || type_ == Float8E5M2) {
        failForType(type_);
    }

    if (tensor.blockScales) {
        const BlockScales& given = *tensor.blockScales;
        require(!given.scales.data.empty() && (given.zeroPoints.tensor < 0 || !given.zeroPoints.data.empty()),
                "the scales of its blocks are no plain constant");
        blocks_ =
            std::make_shared<const Blocks>(Blocks{given, ElementAccess(Tensor{.type = given.scales.type}),
                                                  ElementAccess(Tensor{.type = given.zeroPoints.type})});
    }
    const Quantization& quantization = tensor.quantization;
    if (!isFloating(type_) && quantization.scales.size() > 1) {
        // Some files name the weights' axis for a bias, which has only one.
        const AxisSplit split(tensor.shape,
                              tensor.rank() == 1 ? 0 : normalAxis(quantization.axis, tensor.shape.size()));
        require(std::ssize(quantization.scales) == split.length, "a tensor has {} scales for {} channels",
                quantization.scales.size(), split.length);
        channelStride_ = split.inner;
        maps_.reserve(quantization.scales.size());
        for (std::size_t channel = 1; channel < quantization.scales.size(); ++channel) {
            maps_.emplace_back(tensor, channel);
        }
    }
}

AffineMap ElementAccess::mapAt(std::int64_t index) const {
    return maps_.size() == 1 ? maps_.front() : maps_[index / channelStride_ % std::ssize(maps_)];
}

std::int64_t ElementAccess::integer(ConstData data, std::int64_t index) const {
    using enum ElementType;
    switch (type_) {
        case Bool: return viewAs<std::uint8_t>(data)[index] != 0 ? 1 : 0;
        case Int4: return (nibbleAt(data, index) ^ 8) - 8;
        case UInt4: return nibbleAt(data, index);
        case Int8: return viewAs<std::int8_t>(data)[index];
        case UInt8: return viewAs<std::uint8_t>(data)[index];
        case Int16: return viewAs<std::int16_t>(data)[index];
        case UInt16: return viewAs<std::uint16_t>(data)[index];
        case Int32: return viewAs<std::int32_t>(data)[index];
        case UInt32: return viewAs<std::uint32_t>(data)[index];
        case Int64:
        case UInt64: return viewAs<std::int64_t>(data)[index];
        default: {
            const double value = number(data, index);
            return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(value, -0x1p62, 0x1p62));
        }
    }
}

std::int64_t ElementAccess::position(ConstData data, std::int64_t index, std::int64_t size) const {
    const std::int64_t value = integer(data, index);
    if (value < 0 || value >= size) {
        throw RunError(fmt::format("the index {} is outside a dimension of size {}", value, size));
    }
    return value;
}

double ElementAccess::number(ConstData data, std::int64_t index) const {
    using enum ElementType;
    switch (type_) {
        case Float32: return viewAs<float>(data)[index];
        case Float64: return viewAs<double>(data)[index];
        case Float16: return fromHalf(viewAs<std::uint16_t>(data)[index]);
        case BFloat16: return std::bit_cast<float>(std::uint32_t{viewAs<std::uint16_t>(data)[index]} << 16);
        case UInt64: return static_cast<double>(viewAs<std::uint64_t>(data)[index]);
        default:
            return isGgml(type_) ? ggmlWeight(type_, data, index) : static_cast<double>(integer(data, index));
    }
}

double ElementAccess::real(ConstData data, std::int64_t index) const {
    if (blocks_) {
        const auto& [length, scales, zeroPoints] = blocks_->given;
        const double zero =
            zeroPoints.data.empty() ? 0 : blocks_->zeroPoints.number(zeroPoints.data, index / length);
        return (number(data, index) - zero) * blocks_->scales.number(scales.data, index / length);
    }
    const AffineMap map = mapAt(index);
    return (number(data, index) - map.zeroPoint) * map.scale;
}

void ElementAccess::setInteger(MutableData data, std::int64_t index, std::int64_t value) const {
    if (isFloating(type_)) {
        return setReal(data, index, static_cast<double>(value));
    }
    switch (bitsOf(type_)) {
        case 8:
            return storeAs<std::uint8_t>(data, index, type_ == ElementType::Bool && value != 0 ? 1 : value);
        case 16: return storeAs<std::uint16_t>(data, index, value);
        case 32: return storeAs<std::uint32_t>(data, index, value);
        case 64: return storeAs<std::uint64_t>(data, index, value);
        default: failForType(type_);
    }
}

void ElementAccess::setReal(MutableData data, std::int64_t index, double value) const {
    using enum ElementType;
    const auto stored = [&] {
        const AffineMap map = mapAt(index);
        return roundToInteger(static_cast<float>(value) / map.scale) + map.zeroPoint;
    };
    switch (type_) {
        case Float32: return storeAs<float>(data, index, value);
        case Float64: return storeAs<double>(data, index, value);
        case Int8: return setInteger(data, index, saturate<std::int8_t>(stored()));
        case UInt8: return setInteger(data, index, saturate<std::uint8_t>(stored()));
        case Int16: return setInteger(data, index, saturate<std::int16_t>(stored()));
        case Int32:
        case Int64: return setInteger(data, index, stored());
        default: failForType(type_);
    }
}

}  // namespace arenascope
