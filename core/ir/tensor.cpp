#include "core/ir/tensor.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/limits.h"

namespace arenascope {
namespace {

struct TypeFacts {
    std::string_view name;
    int bits;
    int blockBytes = 0;
};

TypeFacts factsOf(ElementType type) {
    // circle's block formats come first; their elements have no size of their own.
    constexpr int firstCode = -7;
    static constexpr auto facts = std::to_array<TypeFacts>(
        {{"mxint8", 0, 33},    {"mxfp4", 0, 17},     {"ggml_q8_1", 0, 36}, {"ggml_q8_0", 0, 34},
         {"ggml_q4_1", 0, 20}, {"ggml_q4_0", 0, 18}, {"uint4", 4},         {"float32", 32},
         {"float16", 16},      {"int32", 32},        {"uint8", 8},         {"int64", 64},
         {"string", 0},        {"bool", 8},          {"int16", 16},        {"complex64", 64},
         {"int8", 8},          {"float64", 64},      {"complex128", 128},  {"uint64", 64},
         {"resource", 32},     {"variant", 0},       {"uint32", 32},       {"uint16", 16},
         {"int4", 4},          {"bfloat16", 16},     {"int2", 2},          {"unknown", 0},
         {"float8_e4m3fn", 8}, {"float8_e5m2", 8}});
    const auto index = static_cast<std::size_t>(static_cast<int>(type) - firstCode);
    return index < facts.size() ? facts[index] : TypeFacts{"unknown", 0};
}

}  // namespace

std::string_view typeName(ElementType type) {
    return factsOf(type).name;
}

int bitsOf(ElementType type) {
    return factsOf(type).bits;
}

int blockBytesOf(ElementType type) {
    return factsOf(type).blockBytes;
}

std::int64_t elementCount(const Shape& shape) {
    // Zeros are left out of the bound, so that no product of some of the dimensions overflows either.
    std::int64_t count = 1;
    bool empty = false;
    for (const std::int32_t dimension : shape) {
        if (dimension < 0) {
            fail("the shape {} has a negative dimension", shapeText(shape));
        }
        empty = empty || dimension == 0;
        if (__builtin_mul_overflow(count, std::max(dimension, 1), &count) ||
            count > limits::bufferSize.value) {
            fail("the shape {} is past the limit of {} for one tensor", shapeText(shape),
                 roundedSize(limits::bufferSize));
        }
    }
    return empty ? 0 : count;
}

Bytes sizeOf(ElementType type, const Shape& shape, std::int32_t blockAxis) {
    const std::int64_t elements = elementCount(shape);
    const TypeFacts facts = factsOf(type);
    Bytes size((elements * facts.bits + 7) / 8);
    if (facts.blockBytes > 0 && elements > 0) {
        const auto axis = static_cast<std::size_t>(blockAxis < 0 ? blockAxis + std::ssize(shape) : blockAxis);
        const std::int64_t line = axis < shape.size() ? shape[axis] : 1;
        size = Bytes(elements / line * ((line + blockLength - 1) / blockLength) * facts.blockBytes);
    }
    if (size > limits::bufferSize) {
        fail("{} {} is past the limit of {} for one tensor", typeName(type), shapeText(shape),
             roundedSize(limits::bufferSize));
    }
    return size;
}

std::string shapeText(const Shape& shape) {
    return fmt::format("[{}]", fmt::join(shape, ", "));
}

std::string Tensor::description() const {
    return fmt::format("{} {}", typeName(type), shapeText(shape));
}

}  // namespace arenascope
