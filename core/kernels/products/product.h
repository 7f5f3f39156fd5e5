#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

// All layers with weights, forward and backward, come down to one matrix product whose rows are found through
// lists of offsets. A convolution needs no copy of its windows that way, and to transpose a matrix is to swap
// two lists.
//
// Four kinds of value are multiplied: float; int16, which holds 8-bit values less their zero point; int8,
// whose left side is unsigned, for a processor with dot products of bytes; and double, which is exact for the
// wide sums of int16 activations.

namespace arenascope {

template <typename Value>
using SumOf = std::conditional_t<std::is_integral_v<Value>, std::int32_t, Value>;

/// One step of an integer product takes four bytes of neighbours from each side, as the instructions do.
template <typename Value>
constexpr std::int64_t termsPerStep = std::is_integral_v<Value> ? 4 / sizeof(Value) : 1;

/// Packed weights lie in panels of this many columns, each panel with all its steps together.
constexpr std::int64_t panelColumns = 16;

using OffsetList = std::vector<std::int64_t>;
using OffsetSpan = std::span<const std::int64_t>;

/// 0, stride, 2 * stride and so on.
OffsetList evenOffsets(std::int64_t count, std::int64_t stride);

/// Each of `outer` plus each of `inner`, with `inner` running fastest.
OffsetList nestedOffsets(OffsetSpan outer, OffsetSpan inner);

/// result[resultRows[i] + j] = the sum over k of left[leftRows[i] + leftSteps[k]] * right[rightSteps[k] + j],
/// for each i of `leftRows`, each k of `leftSteps` and each j below `columns`. Nothing needs to be aligned.
template <typename Value>
struct Product {
    const Value* left = nullptr;
    OffsetSpan leftRows;
    OffsetSpan leftSteps;
    const Value* right = nullptr;
    OffsetSpan rightSteps;
    std::int64_t panelStride =
        panelColumns;  ///< In `right`, from a column to the same one of the next panel.
    SumOf<Value>* result = nullptr;
    OffsetSpan resultRows;
    std::int64_t columns = 0;
    bool add = false;  ///< Add to the result, whose rows may then overlap.
};

void multiply(const Product<float>& product);
void multiply(const Product<std::int16_t>& product);
void multiply(const Product<double>& product);

/// Any processor can, but only with VNNI is it faster than int16.
void multiply(const Product<std::int8_t>& product);

/// Whether layers should multiply bytes. It starts as the processor suggests; tests set it, to try both ways.
bool& prefersByteProducts();

/// The same, but each column has left values of its own: left[leftRows[i] + leftSteps[k] + j].
void multiplyByColumn(const Product<float>& product);
void multiplyByColumn(const Product<double>& product);

}  // namespace arenascope
