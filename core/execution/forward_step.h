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
    [[nodiscard]] bool isParameter(std::size_t slot) const;
    void prepareForCurrentValues();

    RunState& state_;
    StepIndex index_;
    const Step& step_;
    Operands operands_;
    const OperatorRule* rule_;
    std::vector<Slot> inputs_;
    std::vector<Slot> outputs_;
    bool shapedLate_ = false;

    ForwardKernel kernel_;
    std::vector<Array> preparedFor_;  ///< If shaped late: each input's shape, and each parameter's bytes.
    std::vector<Shape> outputShapes_;

    std::vector<ConstData> inputData_;
    std::vector<MutableData> stateData_;
    std::vector<MutableData> outputData_;
};

}  // namespace arenascope
