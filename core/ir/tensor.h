#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/bytes.h"

namespace arenascope {

/// The values are those of the model file. UInt4 has the value that circle gives it; tflite stores it as 20.
enum class ElementType : std::int8_t {
    // circle's block formats, whose bytes hold the scales too.
    MxInt8 = -7,
    MxFp4,
    GgmlQ8WithSum,
    GgmlQ8,
    GgmlQ4WithMinimum,
    GgmlQ4,
    UInt4,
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

/// The elements that share a scale in a block format.
constexpr std::int32_t blockLength = 32;

/// The bytes of one block with its scale; 0 if the type is no block format.
int blockBytesOf(ElementType type);

constexpr bool isGgml(ElementType type) {
    return type >= ElementType::GgmlQ8WithSum && type <= ElementType::GgmlQ4;
}

using Shape = std::vector<std::int32_t>;

/// Fails on a negative dimension, and on a count past the limits.
std::int64_t elementCount(const Shape& shape);
/// A block format's blocks run along `blockAxis`, and the last of each line is filled up.
Bytes sizeOf(ElementType type, const Shape& shape, std::int32_t blockAxis = -1);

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

/// Blockwise quantisation: each `length` elements along the last dimension have a scale and a zero point,
/// which other tensors of the graph hold.
struct BlockScales {
    struct Values {
        std::int32_t tensor = -1;  ///< -1 for zero points that are all 0.
        ElementType type = ElementType::Float32;
        ConstData data;
    };

    std::int32_t length = 0;
    Values scales;
    Values zeroPoints;
};

/// What a constant is to a layer norm that is spelt out in arithmetic operators.
enum class NormPart : std::int8_t { None, Scale, Offset };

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

    std::optional<BlockScales> blockScales;
    std::int32_t blockAxis = -1;  ///< Of a microscaling type.
    NormPart normPart = NormPart::None;

    [[nodiscard]] bool isConstant() const { return !data.empty() || external; }
    [[nodiscard]] std::int32_t rank() const { return static_cast<std::int32_t>(shape.size()); }
    [[nodiscard]] std::int64_t elements() const { return elementCount(shape); }
    [[nodiscard]] Bytes size() const { return sizeOf(type, shape, blockAxis); }

    /// "int8 [1, 32, 32, 3]".
    [[nodiscard]] std::string description() const;
};

}  // namespace arenascope
