#pragma once

#include "core/ir/tensor.h"

namespace arenascope {

using Integers = std::vector<std::int64_t>;

/// Whether the values are known without running the model.
bool hasValues(const Tensor& tensor);

/// The known values of an int32 or int64 tensor.
Integers integerValues(const Tensor& tensor);

/// The same for parameters that are sizes or positions: there must be `count`, each within 32 bits.
Integers parameterValues(const Tensor& tensor, std::string_view role, std::int64_t count);

/// The values of a tensor that holds a shape.
Shape shapeValues(const Tensor& tensor);

/// Fails unless `size` is from 0 to the largest int32.
std::int32_t toDimension(std::int64_t size);

/// An axis counted from the front. Fails outside [-rank, rank).
std::size_t normalAxis(std::int64_t axis, std::size_t rank);

/// The same for a tensor that holds one axis.
std::size_t axisValue(const Tensor& axis, std::size_t rank);

/// For each dimension, whether the tensor `axes` lists it.
std::vector<bool> listedAxes(const Tensor& axes, std::size_t rank);

/// NumPy's broadcasting.
Shape broadcastShapes(const Shape& left, const Shape& right);

/// The dimensions from `first` up to, but without, `past`.
Shape subShape(const Shape& shape, std::size_t first, std::size_t past = static_cast<std::size_t>(-1));
Shape joinShapes(std::initializer_list<Shape> parts);

/// Shapes that agree in this hold the same elements in the same order.
Shape withoutOnes(Shape shape);

/// A shape seen as [outer, length, inner] about one axis.
struct AxisSplit {
    AxisSplit(const Shape& shape, std::size_t axis);

    std::int64_t outer;
    std::int64_t length;
    std::int64_t inner;
};

/// For counts of work, which may pass 64 bits in a hostile file: it stops at 2^62.
std::int64_t cappedProduct(std::int64_t left, std::int64_t right);

}  // namespace arenascope
