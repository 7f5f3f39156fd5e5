#pragma once

#include <array>

#include "core/ir/operators/shape_math.h"

namespace arenascope {

/// An element's index in each of up to three operands.
using Positions = std::array<std::int64_t, 3>;

struct Loop {
    std::int64_t count = 1;
    Positions steps{};
};

/// Nested loops that walk through several operands at once: what broadcasting, reducing, slicing and
/// transposing have in common. Loops are merged where they can be, so that rows are as long as possible.
class LoopNest {
public:
    /// The outermost loop comes first.
    explicit LoopNest(const std::vector<Loop>& loops, Positions start = {});

    /// Walks `whole` in row-major order; each of `operands` is broadcast to it. Along a row, an operand's
    /// step is 1 or 0.
    static LoopNest broadcast(const Shape& whole, const std::vector<Shape>& operands);

    /// The innermost loop.
    [[nodiscard]] const Loop& row() const { return row_; }
    /// The others, the outermost first.
    [[nodiscard]] const std::vector<Loop>& outer() const { return outer_; }

    /// Calls `visit(positions)` with the start of each row.
    template <typename Visit>
    void forEachRow(const Visit& visit) const {
        if (row_.count > 0) {
            visitLevel(0, start_, visit);
        }
    }

    template <typename Visit>
    void forEachElement(const Visit& visit) const {
        forEachRow([&](Positions at) {
            for (std::int64_t index = 0; index < row_.count; ++index, advance(at, row_)) {
                visit(at);
            }
        });
    }

private:
    static void advance(Positions& at, const Loop& loop) {
        at = {at[0] + loop.steps[0], at[1] + loop.steps[1], at[2] + loop.steps[2]};
    }

    template <typename Visit>
    void visitLevel(std::size_t level, Positions at, const Visit& visit) const {
        const Loop& loop = outer_[level];
        for (std::int64_t index = 0; index < loop.count; ++index, advance(at, loop)) {
            if (level + 1 == outer_.size()) {
                visit(at);
            } else {
                visitLevel(level + 1, at, visit);
            }
        }
    }

    std::vector<Loop> outer_;  ///< Never empty.
    Loop row_;
    Positions start_;
};

/// A loop for each dimension of `whole`, to which each of `operands` is broadcast.
std::vector<Loop> broadcastLoops(const Shape& whole, const std::vector<Shape>& operands);

/// How many elements apart neighbours are along each dimension.
Integers stridesOf(const Shape& shape);

}  // namespace arenascope
