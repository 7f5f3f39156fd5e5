#include "core/kernels/movement/element_copy.h"

#include <cstring>

#include "core/kernels/element_access.h"

namespace arenascope {
namespace {

template <std::int64_t Width>
void copySingly(const LoopNest& nest, const std::byte* from, std::byte* to) {
    // Copies, so that the compiler knows that no store changes them.
    nest.forEachRow([from, to, row = nest.row()](const Positions& at) {
        const std::byte* source = from + at[0] * Width;
        std::byte* target = to + at[1] * Width;
        const std::int64_t sourceStep = row.steps[0] * Width;
        const std::int64_t targetStep = row.steps[1] * Width;
#pragma GCC unroll 4
        for (std::int64_t left = row.count, read = 0, written = 0; left > 0;
             --left, read += sourceStep, written += targetStep) {
            std::memmove(target + written, source + read, Width);
        }
    });
}

}  // namespace

void moveElements(ConstData from, std::int64_t fromIndex, MutableData to, std::int64_t toIndex,
                  std::int64_t count, std::int64_t width) {
    if (count > 0) {
        std::memmove(to.data() + toIndex * width, from.data() + fromIndex * width, count * width);
    }
}

void copyAlong(const LoopNest& nest, ConstData from, MutableData to, std::int64_t width) {
    const Loop& row = nest.row();
    if (row.steps[0] == 1 && row.steps[1] == 1) {
        nest.forEachRow([&](const Positions& at) { moveElements(from, at[0], to, at[1], row.count, width); });
    } else if (width == 1) {
        copySingly<1>(nest, from.data(), to.data());
    } else if (width == 4) {
        copySingly<4>(nest, from.data(), to.data());
    } else {
        nest.forEachElement([&](const Positions& at) { moveElements(from, at[0], to, at[1], 1, width); });
    }
}

void addBackAlong(const LoopNest& nest, float* to, const float* from) {
    const Loop row = nest.row();
    nest.forEachRow([=](const Positions& at) {
        for (std::int64_t index = 0; index < row.count; ++index) {
            to[at[0] + index * row.steps[0]] += from[at[1] + index * row.steps[1]];
        }
    });
}

void fillElements(MutableData data, ConstData element) {
    if (std::ranges::count(element, element.front()) == std::ssize(element)) {
        std::ranges::fill(data, std::byte{element.front()});
        return;
    }
    for (std::size_t offset = 0; offset < data.size(); offset += element.size()) {
        std::memmove(&data[offset], element.data(), element.size());
    }
}

std::vector<std::byte> zeroElement(const Tensor& tensor) {
    std::vector<std::byte> element(elementWidth(tensor));
    if (holdsQuantized(tensor)) {
        ElementAccess(tensor).setInteger(element, 0, AffineMap(tensor).zeroPoint);
    }
    return element;
}

PartLoops partLoops(const Shape& whole, const std::vector<AxisRange>& part, std::size_t wholePosition) {
    const Integers strides = stridesOf(whole);
    std::vector<Loop> loops(part.size());
    Positions start{};
    std::int64_t denseStride = 1;
    for (std::size_t axis = part.size(); axis-- > 0;) {
        loops[axis].count = part[axis].count;
        loops[axis].steps[wholePosition] = part[axis].step * strides[axis];
        loops[axis].steps[1 - wholePosition] = denseStride;
        start[wholePosition] += part[axis].start * strides[axis];
        denseStride *= part[axis].count;
    }
    return {loops, start};
}

LoopNest partNest(const Shape& whole, const std::vector<AxisRange>& part, std::size_t wholePosition) {
    const auto [loops, start] = partLoops(whole, part, wholePosition);
    return LoopNest(loops, start);
}

}  // namespace arenascope
