#pragma once

#include <functional>

#include "core/ir/tensor.h"

namespace arenascope {

enum class ProductSide : std::int8_t { Left, Right };

/// Turns a tensor's stored elements into the values that a product multiplies: less their zero point, and not
/// yet scaled. A zero point for each channel is left to the caller. Blocks with scales of their own
/// give real values.
template <typename Value>
class ValueReader {
public:
    /// Fails on a type that `Value` cannot stand for.
    explicit ValueReader(const Tensor& tensor, ProductSide side = ProductSide::Left);

    /// What stands for a real 0. Only bytes on the left keep their zero point, and are made unsigned instead.
    [[nodiscard]] Value zero() const { return zero_; }

    /// Fills `values` from element `first` on.
    void read(ConstData data, std::int64_t first, std::span<Value> values) const {
        read_(data, first, zeroPoint_, values);
    }

private:
    std::function<void(ConstData, std::int64_t, std::int32_t, std::span<Value>)> read_;
    std::int32_t zeroPoint_ = 0;
    Value zero_{};
};

/// Calls `prepare` with a value of the type that holds the products of such inputs exactly.
template <typename Prepare>
auto withValueFor(const Tensor& input, const Prepare& prepare) {
    switch (input.type) {
        case ElementType::Int8:
        case ElementType::UInt8: return prepare(std::int16_t{});
        case ElementType::Int16: return prepare(double{});
        default: return prepare(float{});
    }
}

}  // namespace arenascope
