#pragma once

#include "core/ir/operators/selection.h"
#include "core/kernels/kernel_table.h"
#include "core/kernels/loop_nest.h"

namespace arenascope {

/// The types of the kernels that only move elements.
constexpr std::string_view anyWholeBytes = "all of 8 bits or more";

/// Copies `count` elements of `width` bytes. The two may overlap: a faulty plan can make them.
void moveElements(ConstData from, std::int64_t fromIndex, MutableData to, std::int64_t toIndex,
                  std::int64_t count, std::int64_t width);

/// Copies from position 0 of each step of `nest` to its position 1.
void copyAlong(const LoopNest& nest, ConstData from, MutableData to, std::int64_t width);

/// Adds the floats at position 1 of each step to those at position 0: the gradient of `copyAlong`.
void addBackAlong(const LoopNest& nest, float* to, const float* from);

/// Repeats the bytes of one element.
void fillElements(MutableData data, ConstData element);

/// The bytes of the real value 0.
std::vector<std::byte> zeroElement(const Tensor& tensor);

/// Walks a regular part of `whole` and a dense tensor of that part's size, with the whole at position
/// `wholePosition` (0 or 1) and the dense tensor at the other.
LoopNest partNest(const Shape& whole, const std::vector<AxisRange>& part, std::size_t wholePosition);

/// The same walk with a loop for each dimension.
struct PartLoops {
    std::vector<Loop> loops;
    Positions start;
};
PartLoops partLoops(const Shape& whole, const std::vector<AxisRange>& part, std::size_t wholePosition);

}  // namespace arenascope
