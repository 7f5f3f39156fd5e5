#include "core/execution/backward_step.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/execution/compact_values.h"
#include "core/execution/training_steps.h"
#include "core/kernels/layers/layer_kernel.h"
#include "core/kernels/optimizer.h"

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
    const std::int64_t notes =
        (step_.bufferAt(Port::Mask).valid() ? 1 : 0) + (keepsNarrowPositions(state.schedule, step_) ? 1 : 0);
    std::int64_t hostFloats = notes * operands.output().elements();
    std::vector<bool> wanted(operands.inputs.size());
    for (const Operand& operand : step_.operands) {
        if (operand.port == Port::InputGradient) {
            const Tensor& input = operands.input(operand.slot);
            const ElementRange range = trainedRange(input, operand.slot == 1 ? step_.part : TrainedPart::All);
            if (state.schedule.isTrainedBy(step_, operand)) {
                descents_.push_back(
                    {operand.slot,
                     state.floats(operand.buffer, input.elements()).subspan(range.first, range.count)});
                hostFloats += range.count;
            } else {
                gradients_[operand.slot] = {state.floats(operand.buffer, range.count), operand.reads()};
            }
            wanted[operand.slot] = true;
        }
    }
    bindForwardValues(operands, rule->backwardNeeds(operands, wanted));
    kernel_ =
        call_.outputGradient.empty() ? BackwardKernel{clearUnlessAdded} : kernels.prepareBackward(operands);
    state.reserveHostScratch(alignUp(kernel_.workspace, 4_B) + 4_B * hostFloats, kernel_.packed);
}

void BackwardStep::bindForwardValues(const Operands& operands, const BackwardNeeds& needs) {
    const BufferId argmax = step_.bufferAt(Port::Argmax);
    if (argmax.valid() && !keepsNarrowPositions(state_.schedule, step_)) {
        call_.argmax = state_.memory.readable(argmax, sizeOf(ElementType::Int32, operands.output().shape));
    }
    for (std::size_t slot = 0; slot < operands.inputs.size(); ++slot) {
        const Slot input = state_.inputSlot(step_, slot);
        const bool needed = !argmax.valid() && std::ranges::count(needs.inputs, slot) > 0;
        const bool there = input.buffer.valid() || (input.tensor != nullptr && input.tensor->isConstant());
        inputs_.push_back(needed || there ? state_.read(input) : ConstData());
    }
    if (needs.output && !step_.bufferAt(Port::Mask).valid()) {
        call_.output = state_.read(state_.outputSlot(step_, 0));
    }
}

void BackwardStep::lendHostScratch() {
    MutableData rest = state_.workspace().subspan(alignUp(kernel_.workspace, 4_B).count());
    const auto take = [&](std::size_t words) {
        return std::exchange(rest, rest.subspan(4 * words)).first(4 * words);
    };
    const std::size_t outputs = call_.outputGradient.size();
    if (const BufferId mask = step_.bufferAt(Port::Mask); mask.valid()) {
        const MutableData values = take(outputs);
        unpackMask(state_.memory.readable(mask, Bytes((outputs + 7) / 8)),
                   maskedRangeOf(*state_.schedule.operatorOf(step_)), viewAs<float>(values));
        call_.output = values;
    }
    if (keepsNarrowPositions(state_.schedule, step_)) {
        const MutableData wide = take(outputs);
        widenPositions(state_.memory.readable(step_.bufferAt(Port::Argmax), Bytes(outputs)),
                       viewAs<std::int32_t>(wide));
        call_.argmax = wide;
    }
    for (const Descent& descent : descents_) {
        gradients_[descent.slot] = {viewAs<float>(take(descent.weights.size()))};
    }
}

void BackwardStep::run() {
    lendHostScratch();
    call_.inputs = inputs_;
    call_.inputGradients = gradients_;
    call_.workspace = state_.workspace();
    state_.beginCall(index_);
    kernel_.run(call_);
    for (const Descent& descent : descents_) {
        require(state_.schedule.training->optimizer == Optimizer::Sgd,
                "only SGD can do without a stored gradient");
        updateWeights(*state_.schedule.training, state_.options.hyperparameters,
                      {descent.weights, gradients_[descent.slot].values});
    }
}

}  // namespace arenascope
