#pragma once

#include "core/ir/operands.h"

namespace arenascope {

/// The positions start, start + step, ... along one dimension.
struct AxisRange {
    std::int64_t start = 0;
    std::int64_t count = 0;
    std::int64_t step = 1;
};

/// A regular part of a tensor, and the shape that it has on its own.
struct TensorPart {
    std::vector<AxisRange> axes;  ///< One for each dimension of the whole.
    Shape shape;
};

/// The input that `selections` takes its parts from.
std::size_t selectedSlot(OpCode code);

/// What each output holds, for SLICE, STRIDED_SLICE, SPLIT, SPLIT_V, UNPACK and REVERSE_V2.
std::vector<TensorPart> selections(const Operands& operands);

/// Where each input lies in the output, for CONCATENATION and PACK; where input 0 lies, for the pads.
struct Assembly {
    Shape shape;
    std::vector<std::vector<AxisRange>> parts;
};
Assembly assemblyOf(const Operands& operands);

}  // namespace arenascope
