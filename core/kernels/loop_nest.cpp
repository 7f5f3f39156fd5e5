#include "core/kernels/loop_nest.h"

#include <algorithm>

namespace arenascope {

LoopNest::LoopNest(const std::vector<Loop>& loops, Positions start) : start_(start) {
    for (const Loop& loop : loops) {
        const auto continues = [&](std::int64_t outerStep, std::int64_t step) {
            return outerStep == step * loop.count;
        };
        if (!outer_.empty() && std::ranges::equal(outer_.back().steps, loop.steps, continues)) {
            outer_.back() = {outer_.back().count * loop.count, loop.steps};
        } else if (loop.count != 1) {
            outer_.push_back(loop);
        }
    }
    if (std::ranges::count(loops, 0, &Loop::count) > 0) {
        row_.count = 0;
    } else if (!outer_.empty()) {
        row_ = outer_.back();
        outer_.pop_back();
    }
    outer_.resize(std::max<std::size_t>(outer_.size(), 1));
}

LoopNest LoopNest::broadcast(const Shape& whole, const std::vector<Shape>& operands) {
    return LoopNest(broadcastLoops(whole, operands));
}

std::vector<Loop> broadcastLoops(const Shape& whole, const std::vector<Shape>& operands) {
    std::vector<Loop> loops(whole.size());
    std::ranges::transform(whole, loops.begin(), [](std::int32_t size) { return Loop{size}; });
    for (std::size_t operand = 0; operand < operands.size(); ++operand) {
        const Shape& shape = operands[operand];
        const Integers strides = stridesOf(shape);
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            loops[whole.size() - shape.size() + axis].steps.at(operand) =
                shape[axis] == 1 ? 0 : strides[axis];
        }
    }
    return loops;
}

Integers stridesOf(const Shape& shape) {
    Integers strides(shape.size(), 1);
    for (std::size_t axis = shape.size(); axis > 1; --axis) {
        strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
    }
    return strides;
}

}  // namespace arenascope
