#pragma once

#include <map>

#include "core/kernels/rows/row_program.h"
#include "core/planning/plan.h"

namespace arenascope {

/// A place in a buffer. The buffer is invalid for an operand that is absent, or a constant.
struct CallOperand {
    BufferId buffer;
    ByteRange bytes;  ///< Counted from the buffer's start.
};

/// One call of a kernel in a step of a compiled plan.
struct KernelCall {
    std::optional<RowPart> part;  ///< Absent where the application is asked for rows.
    Range rows;                   ///< Counted from the part's first.
    std::array<CallOperand, 2> sources;
    CallOperand output;
    CallOperand scratch;
    CallOperand weights;  ///< With `bias`: trained values or moments, in the place of the settings' own.
    CallOperand bias;
};

/// Those bytes of the buffer's tensor. Fails if the buffer lacks some.
CallOperand operandIn(const Schedule& schedule, BufferId id, ByteRange ofTensor);

/// What a compiled plan's steps do. Stepping and the generated program both follow it.
class KernelCalls {
public:
    /// The schedule must have its model, and outlive this.
    explicit KernelCalls(const Schedule& schedule);

    /// Fails if one of the step's buffers lacks bytes that its kernel touches.
    [[nodiscard]] std::vector<KernelCall> of(StepIndex index) const;

    const RowProgram program;  ///< In training, of the frozen part that streams.

private:
    const Schedule& schedule_;
    std::map<std::pair<OperatorIndex, std::int32_t>, LayerIndex> layers_;
};

}  // namespace arenascope
