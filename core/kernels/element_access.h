#pragma once

#include <memory>

#include "core/base/error.h"
#include "core/kernels/fixed_point.h"

namespace arenascope {

[[noreturn]] void failForType(ElementType type);

/// The bytes of one element. Fails for types that do not fill whole bytes.
std::int64_t elementWidth(const Tensor& tensor);

/// Whether the tensor is a narrow integer with a scale.
bool holdsQuantized(const Tensor& tensor);

/// Whether the tensor has a scale for each block, in a ggml type or by blockwise quantisation.
inline bool holdsBlocks(const Tensor& tensor) {
    return isGgml(tensor.type) || tensor.blockScales;
}

void requireFloat32(const Tensor& tensor);

/// For kernels that compute in int64: fails for floats, and for uint64.
void requireFitsInt64(const Tensor& tensor);

/// Calls `make(T{})` with the C++ type of int8, uint8 or int16.
template <typename Make>
auto forNarrowType(ElementType type, const Make& make) {
    if (type == ElementType::Int8) {
        return make(std::int8_t{});
    }
    if (type == ElementType::UInt8) {
        return make(std::uint8_t{});
    }
    if (type != ElementType::Int16) {
        failForType(type);
    }
    return make(std::int16_t{});
}

/// Reads and writes single elements of any number type. It is several times slower than a typed loop, and
/// lets the kernels that no model spends its time in be written, and compiled, once for all types.
class ElementAccess {
public:
    /// Fails for a type that is no real number.
    explicit ElementAccess(const Tensor& tensor);

    /// The stored value. Floats are cut towards zero.
    [[nodiscard]] std::int64_t integer(ConstData data, std::int64_t index) const;

    /// The same for an index into a dimension of that size. One outside it stops the run.
    [[nodiscard]] std::int64_t position(ConstData data, std::int64_t index, std::int64_t size) const;

    /// The stored value, with its fraction.
    [[nodiscard]] double number(ConstData data, std::int64_t index) const;

    /// With the quantisation undone.
    [[nodiscard]] double real(ConstData data, std::int64_t index) const;

    /// Keeps the low bits, as a C cast does.
    void setInteger(MutableData data, std::int64_t index, std::int64_t value) const;

    /// For integer types, quantises, rounds and saturates.
    void setReal(MutableData data, std::int64_t index, double value) const;

private:
    [[nodiscard]] AffineMap mapAt(std::int64_t index) const;

    ElementType type_;
    std::vector<AffineMap> maps_;  ///< One, or one for each channel.
    std::int64_t channelStride_ = 1;
    struct Blocks;
    std::shared_ptr<const Blocks> blocks_;  ///< Null without blockwise quantisation.
};

}  // namespace arenascope
