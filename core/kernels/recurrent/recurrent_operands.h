#pragma once

#include "core/kernels/kernel.h"

namespace arenascope {

/// The inputs of a recurrent operator with float activations. Quantised weights are turned into floats once.
class FloatInputs {
public:
    explicit FloatInputs(const Operands& operands);

    /// Empty where an input is absent.
    [[nodiscard]] std::span<const float> at(const ForwardCall& call, std::size_t slot) const;
    [[nodiscard]] Bytes packed() const;

private:
    std::vector<std::vector<float>> dequantized_;  ///< By slot.
};

/// Fails unless a kernel may write that input, and it has one of these types.
void requireState(const Operands& operands, std::size_t slot, std::initializer_list<ElementType> types);

/// Row `index` of a matrix with rows of `length`.
template <typename T>
std::span<T> rowOf(std::span<T> matrix, std::int64_t index, std::int64_t length) {
    return matrix.subspan(index * length, length);
}

float dotProduct(std::span<const float> left, std::span<const float> right);

/// The sum of (value - zeroPoint) * weight.
template <typename Value, typename Weight>
std::int64_t integerDotProduct(std::span<Value> values, std::int32_t zeroPoint,
                               std::span<const Weight> weights) {
    std::int64_t sum = 0;
    for (std::size_t index = 0; index < values.size(); ++index) {
        sum += std::int64_t{values[index] - zeroPoint} * weights[index];
    }
    return sum;
}

/// `sums` become `bias`, or zero if that is empty.
void startFromBias(std::span<float> sums, std::span<const float> bias);

/// Adds matrix * vector to `sums`.
void addMatrixProduct(std::span<float> sums, std::span<const float> matrix, std::span<const float> vector);

}  // namespace arenascope
