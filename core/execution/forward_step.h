#pragma once

#include "core/execution/run_state.h"
#include "core/ir/operator_rules.h"
#include "core/kernels/kernel.h"

namespace arenascope {

/// The operator's kernels; a RunError if it has none, or if it has an operand that no kernel can read.
const KernelEntry& kernelsOf(const Operands& operands);

/// One forward or recompute step, bound to its kernel.
class ForwardStep {
public:
    ForwardStep(RunState& state, StepIndex index);

    /// Does work only the first time, and when a shape or a parameter has changed since.
    void prepare();
    void run();

private:
    /// Whether the input holds a shape, axes or the like, with values that only a run can tell.
    [[nodiscard]] bool isLateParameter(std::size_t slot) const;

    /// Each input's shape, and each late parameter's bytes.
    [[nodiscard]] std::vector<Array> currentArguments() const;
    [[nodiscard]] bool hasNarrowPositions() const;
    void prepareKernel();
    void applyOutputShapes();

    RunState& state_;
    StepIndex index_;
    const Step& step_;
    Operands operands_;
    const OperatorRule* rule_;
    std::vector<Slot> inputs_;
    std::vector<Slot> outputs_;
    bool shapedLate_ = false;  ///< Shapes or parameters may differ from call to call.
    bool keepsPlannedShape_ = false;

    ForwardKernel kernel_;
    std::vector<Array> preparedFor_;
    std::vector<Shape> outputShapes_;

    std::vector<ConstData> inputData_;
    std::vector<MutableData> stateData_;
    std::vector<MutableData> outputData_;
};

}  // namespace arenascope
