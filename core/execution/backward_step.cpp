#include "core/execution/backward_step.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/execution/training_steps.h"
#include "core/kernels/layers/layer_kernel.h"

namespace arenascope {

BackwardStep::BackwardStep(RunState& state, StepIndex index)
    : state_(state), index_(index), step_(state.schedule.steps[index]) {
    const Operands operands = operandsOf(state.model.graphs[step_.graph], *state.schedule.operatorOf(step_));
    const KernelEntry& kernels = kernelsOf(operands);
    const OperatorRule* rule = ruleFor(*operands.op);
    if (kernels.prepareBackward == nullptr || rule == nullptr || rule->backwardNeeds == nullptr) {
        throw RunError("there is no backward kernel for it; train only operators that come after it");
    }
    const BufferId outputGradient = step_.bufferAt(Port::OutputGradient);
    if (!outputGradient.valid()) {
        throw RunError("the plan has no block for its output's gradient");
    }
    const auto isDynamic = [](const Tensor* input) { return input != nullptr && input->dynamic; };
    require(operands.output().type == ElementType::Float32 && !operands.output().dynamic &&
                std::ranges::none_of(operands.inputs, isDynamic),
            "only float32 operators of fixed shape can be trained");
    call_.outputGradient = state.floats(outputGradient, operands.output().elements());
    call_.part = step_.part;

    gradients_.resize(operands.inputs.size());
    std::vector<bool> wanted(operands.inputs.size());
    for (const Operand& operand : step_.operands) {
        if (operand.port == Port::InputGradient) {
            const Tensor& input = operands.input(operand.slot);
            const std::int64_t count =
                trainedRange(input, operand.slot == 1 ? step_.part : TrainedPart::All).count;
            gradients_[operand.slot] = {state.floats(operand.buffer, count), operand.reads()};
            wanted[operand.slot] = true;
        }
    }
    bindForwardValues(operands, rule->backwardNeeds(operands, wanted));
    kernel_ =
        call_.outputGradient.empty() ? BackwardKernel{clearUnlessAdded} : kernels.prepareBackward(operands);
    state.reserveHostScratch(kernel_.workspace, kernel_.packed);
}

void BackwardStep::bindForwardValues(const Operands& operands, const BackwardNeeds& needs) {
    if (const BufferId argmax = step_.bufferAt(Port::Argmax); argmax.valid()) {
        call_.argmax = state_.memory.readable(argmax, sizeOf(ElementType::Int32, operands.output().shape));
    }
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        const Slot input = state_.inputSlot(step_, slot);
        const bool needed = call_.argmax.empty() && std::ranges::count(needs.inputs, slot) > 0;
        const bool there = input.buffer.valid() || (input.tensor != nullptr && input.tensor->isConstant());
        inputs_.push_back(needed || there ? state_.read(input) : ConstData());
    }
    if (needs.output) {
        call_.output = state_.read(state_.outputSlot(step_, 0));
    }
}

void BackwardStep::run() {
    call_.inputs = inputs_;
    call_.inputGradients = gradients_;
    call_.workspace = state_.workspace();
    state_.beginCall(index_);
    kernel_.run(call_);
}

}  // namespace arenascope
