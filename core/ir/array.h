#pragma once

#include "core/ir/tensor.h"

namespace arenascope {

/// Values that own their bytes, in row-major order.
struct Array {
    ElementType type = ElementType::Float32;
    Shape shape;
    std::vector<std::byte> data;

    bool operator==(const Array&) const = default;
};

bool isFloating(ElementType type);

/// Each element of `data` as a number, as it is stored. Empty for types that are not real numbers.
std::vector<double> storedValues(ElementType type, ConstData data);

/// The same with the tensor's quantisation undone.
std::vector<double> realValues(const Tensor& tensor, ConstData data);

/// Rounds and saturates for integer types.
Array arrayOf(ElementType type, Shape shape, std::span<const double> values);

}  // namespace arenascope
