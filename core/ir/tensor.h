#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"

namespace arenascope {

/// The values are those of the model file. UInt4 has the value that circle gives it; tflite stores it as 20.
enum class ElementType : std::int8_t {
    UInt4 = -1,
    Float32 = 0,
    Float16,
    Int32,
    UInt8,
    Int64,
    String,
    Bool,
    Int16,
    Complex64,
    Int8,
    Float64,
    Complex128,
    UInt64,
    Resource,
    Variant,
    UInt32,
    UInt16,
    Int4,
    BFloat16,
    Int2,
    Float8E4M3 = 21,
    Float8E5M2,
};

/// "float32".
std::string_view typeName(ElementType type);

/// 0 for types whose elements have no fixed size. A resource handle counts as 32 bits.
int bitsOf(ElementType type);

using Shape = std::vector<std::int32_t>;

/// Fails on a negative dimension, and on a count past the limits.
std::int64_t elementCount(const Shape& shape);
Bytes sizeOf(ElementType type, const Shape& shape);

/// "[1, 32, 32, 3]".
std::string shapeText(const Shape& shape);

/// real = scale * (stored - zero point); several scales run along `axis`.
struct Quantization {
    std::vector<float> scales;
    std::vector<std::int64_t> zeroPoints;
    std::int32_t axis = 0;

    [[nodiscard]] bool present() const { return !scales.empty(); }
    bool operator==(const Quantization&) const = default;
};

/// How TFLite Micro's COMPRESSION_METADATA packs a constant: each element is an index into a table of values.
struct LookupTable {
    ConstData values;  ///< One table for each channel, one after another.
    std::int32_t indexBits = 0;
};

struct Tensor {
    std::string name;
    ElementType type = ElementType::Float32;
    Shape shape;
    Shape signature;  ///< The shape with -1 for free dimensions; empty if the file gives none.
    Quantization quantization;
    ConstData data;  ///< A constant's bytes, in the model's file; empty for any other tensor.
    bool variable = false;
    bool dynamic = false;                ///< Only a run knows the shape; `shape` is the file's placeholder.
    bool hasDataVector = false;          ///< Its buffer has a `data` field, even one of length zero.
    bool storedAfterFlatbuffer = false;  ///< Also set for an external constant.
    /// Sparse, compressed, block-quantised or external: `data` is not the plain elements.
    bool encoded = false;
    bool external = false;  ///< A constant of another file, or an imagined one, so `data` is empty.
    std::uint32_t fileBuffer = 0;
    /// The values of a small integer tensor that shape inference worked out, such as a SHAPE result.
    std::optional<std::vector<std::int64_t>> foldedValues;
    std::optional<LookupTable> lookupTable;  ///< If set, `data` holds packed indexes into it.

    [[nodiscard]] bool isConstant() const { return !data.empty() || external; }
    [[nodiscard]] std::int32_t rank() const { return static_cast<std::int32_t>(shape.size()); }
    [[nodiscard]] std::int64_t elements() const { return elementCount(shape); }
    [[nodiscard]] Bytes size() const { return sizeOf(type, shape); }

    /// "int8 [1, 32, 32, 3]".
    [[nodiscard]] std::string description() const;
};

}  // namespace arenascope
