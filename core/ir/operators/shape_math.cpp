#include "core/ir/operators/shape_math.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/limits.h"
#include "core/ir/operators/operand_checks.h"

namespace arenascope {
namespace {

template <typename Stored>
Integers widenedValues(const Tensor& tensor) {
    std::vector<Stored> stored(tensor.elements());
    std::memcpy(stored.data(), tensor.data.data(), stored.size() * sizeof(Stored));
    return {stored.begin(), stored.end()};
}

}  // namespace

bool hasValues(const Tensor& tensor) {
    return (!tensor.data.empty() && !tensor.encoded && !tensor.variable) || tensor.foldedValues ||
           (!tensor.dynamic && tensor.elements() == 0);
}

Integers integerValues(const Tensor& tensor) {
    requireIndexType(tensor, "a parameter");
    if (tensor.elements() == 0) {
        return {};
    }
    if (!tensor.encoded && Bytes(tensor.data.size()) >= tensor.size()) {
        return tensor.type == ElementType::Int32 ? widenedValues<std::int32_t>(tensor)
                                                 : widenedValues<std::int64_t>(tensor);
    }
    require(tensor.foldedValues && std::ssize(*tensor.foldedValues) == tensor.elements(),
            "the values of the parameter '{}' are not known", tensor.name);
    return *tensor.foldedValues;
}

Integers parameterValues(const Tensor& tensor, std::string_view role, std::int64_t count) {
    requireElements(tensor, role, count);
    Integers values = integerValues(tensor);
    for (const std::int64_t value : values) {
        require(std::in_range<std::int32_t>(value), "{} holds {}, which is out of range", role, value);
    }
    return values;
}

Shape shapeValues(const Tensor& tensor) {
    require(std::cmp_less_equal(tensor.elements(), limits::rank),
            "a shape of {} dimensions is past the limit of {}", tensor.elements(), limits::rank);
    const Integers values = parameterValues(tensor, "the shape", tensor.elements());
    return {values.begin(), values.end()};
}

std::int32_t toDimension(std::int64_t size) {
    require(size >= 0 && std::in_range<std::int32_t>(size), "the output would have a dimension of {}", size);
    return static_cast<std::int32_t>(size);
}

std::size_t normalAxis(std::int64_t axis, std::size_t rank) {
    const auto count = static_cast<std::int64_t>(rank);
    require(axis >= -count && axis < count, "axis {} is out of range for rank {}", axis, rank);
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

std::size_t axisValue(const Tensor& axis, std::size_t rank) {
    return normalAxis(parameterValues(axis, "the axis", 1).front(), rank);
}

std::vector<bool> listedAxes(const Tensor& axes, std::size_t rank) {
    std::vector<bool> listed(rank);
    if (rank > 0) {  // TFLite takes any axis of a scalar.
        for (const std::int64_t axis : integerValues(axes)) {
            listed[normalAxis(axis, rank)] = true;
        }
    }
    return listed;
}

Shape broadcastShapes(const Shape& left, const Shape& right) {
    const bool leftIsLonger = left.size() >= right.size();
    Shape result = leftIsLonger ? left : right;
    const Shape& shorter = leftIsLonger ? right : left;
    auto size = result.end() - std::ssize(shorter);
    for (const std::int32_t other : shorter) {
        if (*size == 1) {
            *size = other;
        } else if (other != 1 && other != *size) {
            fail("the shapes {} and {} do not broadcast", shapeText(left), shapeText(right));
        }
        ++size;
    }
    return result;
}

Shape subShape(const Shape& shape, std::size_t first, std::size_t past) {
    past = std::min(past, shape.size());
    return {shape.begin() + std::min(first, past), shape.begin() + past};
}

Shape joinShapes(std::initializer_list<Shape> parts) {
    Shape whole;
    for (const Shape& part : parts) {
        whole.insert(whole.end(), part.begin(), part.end());
    }
    return whole;
}

Shape withoutOnes(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

AxisSplit::AxisSplit(const Shape& shape, std::size_t axis)
    : outer(elementCount(subShape(shape, 0, axis))),
      length(elementCount(subShape(shape, axis, axis + 1))),
      inner(elementCount(subShape(shape, axis + 1))) {}

std::int64_t cappedProduct(std::int64_t left, std::int64_t right) {
    constexpr std::int64_t cap = std::int64_t{1} << 62;
    return right != 0 && left > cap / right ? cap : left * right;
}

}  // namespace arenascope
