#include "core/execution/forward_step.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/execution/compact_values.h"
#include "core/ir/operators/rule_table.h"
#include "core/ir/operators/shape_math.h"
#include "core/kernels/runnable.h"

namespace arenascope {
namespace {

template <typename Test>
bool anyOperand(const std::vector<const Tensor*>& tensors, const Test& test) {
    return std::ranges::any_of(
        tensors, [&](const Tensor* tensor) { return tensor != nullptr && std::invoke(test, *tensor); });
}

/// An empty output's other dimensions may be huge, and no kernel should have to mind that.
ForwardKernel prepareUnlessEmpty(const Operands& operands) {
    if (!anyOperand(operands.outputs, [](const Tensor& output) { return output.elements() > 0; })) {
        return {[](const ForwardCall& /*call*/) {}};
    }
    return kernelsOf(operands).prepareForward(operands);
}

/// The kernels that read a planned output were checked against its planned shape, and no other.
void requireUsableShape(const Tensor& output, const Shape& shape) {
    if (!output.dynamic && withoutOnes(shape) != withoutOnes(output.shape)) {
        throw RunError(fmt::format("its output has the shape {}, but was planned as {}", shapeText(shape),
                                   shapeText(output.shape)));
    }
    require(shape.size() <= limits::rank, "a shape of {} dimensions is past the limit of {}", shape.size(),
            limits::rank);
    sizeOf(output.type, shape);  // Fails past the limits.
}

}  // namespace

const KernelEntry& kernelsOf(const Operands& operands) {
    if (const auto refusal = refusalToRun(operands)) {
        throw RunError(*refusal + ", so the model can be planned but not run");
    }
    return *kernelFor(*operands.op);
}

ForwardStep::ForwardStep(RunState& state, StepIndex index)
    : state_(state),
      index_(index),
      step_(state.schedule.steps[index]),
      operands_(operandsOf(state.model.graphs[step_.graph], *state.schedule.operatorOf(step_))),
      rule_(ruleFor(*operands_.op)),
      inputData_(operands_.inputs.size()),
      stateData_(operands_.inputs.size()),
      outputData_(operands_.outputs.size()) {
    kernelsOf(operands_);
    shapedLate_ =
        anyOperand(operands_.inputs, &Tensor::dynamic) || anyOperand(operands_.outputs, &Tensor::dynamic);
    // A view only copies, so its planned shape stands: planning may have adapted it to another batch.
    keepsPlannedShape_ = rule_->sharing == Sharing::View && !shapedLate_;
    for (std::size_t slot = 0; slot < operands_.inputs.size(); ++slot) {
        inputs_.push_back(state.inputSlot(step_, slot));
        shapedLate_ = shapedLate_ || isLateParameter(slot);
    }
    for (std::size_t slot = 0; slot < operands_.outputs.size(); ++slot) {
        outputs_.push_back(state.outputSlot(step_, slot));
    }
}

bool ForwardStep::isLateParameter(std::size_t slot) const {
    return slot < 32 && (rule_->shapeInputs >> slot & 1U) != 0 && operands_.hasInput(slot) &&
           !operands_.input(slot).isConstant() && !keepsPlannedShape_;
}

std::vector<Array> ForwardStep::currentArguments() const {
    std::vector<Array> arguments(inputs_.size());
    for (std::size_t slot = 0; slot < inputs_.size(); ++slot) {
        if (const Tensor* input = inputs_[slot].tensor) {
            const ConstData values = isLateParameter(slot) ? state_.read(inputs_[slot]) : ConstData();
            arguments[slot] = {input->type, input->shape, {values.begin(), values.end()}};
        }
    }
    return arguments;
}

/// Planning believes some of the file's shapes without proof, so the rule is asked again before any kernel
/// relies on it.
void ForwardStep::prepareKernel() {
    Operands operands = operands_;
    std::deque<Tensor> copies;
    for (std::size_t slot = 0; slot < inputs_.size(); ++slot) {
        if (isLateParameter(slot)) {
            operands.inputs[slot] = &copies.emplace_back(operands.input(slot));
            copies.back().data = preparedFor_[slot].data;
            copies.back().foldedValues.reset();
        }
    }
    outputShapes_ = keepsPlannedShape_ ? declaredShapes(operands) : rule_->outputShapes(operands);
    applyOutputShapes();
    for (std::size_t slot = 0; slot < outputs_.size(); ++slot) {
        if (outputs_[slot].tensor != nullptr && outputs_[slot].tensor->shape != outputShapes_[slot]) {
            operands.outputs[slot] = &copies.emplace_back(operands.output(slot));
            copies.back().shape = outputShapes_[slot];
        }
    }
    ForwardKernel kernel = prepareUnlessEmpty(operands);
    state_.reserveHostScratch(
        alignUp(kernel.workspace, 4_B) +
            (hasNarrowPositions() ? sizeOf(ElementType::Int32, operands_.output().shape) : 0_B),
        kernel.packed + kernel.history);
    kernel_ = std::move(kernel);
}

void ForwardStep::applyOutputShapes() {
    for (std::size_t slot = 0; slot < outputs_.size(); ++slot) {
        if (Tensor* output = outputs_[slot].tensor) {
            requireUsableShape(*output, outputShapes_.at(slot));
            if (output->dynamic) {
                output->shape = outputShapes_[slot];
                state_.write(outputs_[slot]);  // Refuses an oversized result before a kernel is prepared.
            }
        }
    }
}

bool ForwardStep::hasNarrowPositions() const {
    return keepsNarrowPositions(state_.schedule, step_);
}

void ForwardStep::prepare() {
    if (kernel_.run && !shapedLate_) {
        return;
    }
    std::vector<Array> arguments = shapedLate_ ? currentArguments() : std::vector<Array>();
    if (kernel_.run && arguments == preparedFor_) {
        return applyOutputShapes();
    }
    state_.releasePacked(kernel_.packed + kernel_.history);
    kernel_ = {};
    preparedFor_ = std::move(arguments);
    prepareKernel();
}

void ForwardStep::run() {
    const bool viewInPlace = rule_->sharing == Sharing::View && inputs_[0].buffer.valid() &&
                             outputs_[0].buffer.valid() &&
                             state_.schedule.buffers[outputs_[0].buffer].aliasOf().valid() &&
                             state_.read(inputs_[0]).data() == state_.read(outputs_[0]).data();
    if (viewInPlace) {
        if (state_.tracker) {
            state_.tracker->read(inputs_[0].buffer, index_);
            state_.tracker->share(outputs_[0].buffer, inputs_[0].buffer);
        }
        return;
    }
    for (std::size_t slot = 0; slot < outputs_.size(); ++slot) {
        outputData_[slot] = state_.write(outputs_[slot]);
    }
    for (std::size_t slot = 0; slot < inputs_.size(); ++slot) {
        inputData_[slot] = state_.read(inputs_[slot]);
        if (inputs_[slot].tensor != nullptr &&
            (inputs_[slot].tensor->variable ||
             (rule_->changedInputs != 0 && changesInput(operands_.op->code, slot)))) {
            stateData_[slot] = state_.write(inputs_[slot]);
        }
    }
    const BufferId argmax = step_.bufferAt(Port::Argmax);
    const Bytes wide = argmax.valid() ? sizeOf(ElementType::Int32, operands_.output().shape) : 0_B;
    const MutableData argmaxData =
        hasNarrowPositions()
            ? state_.workspace().subspan(alignUp(kernel_.workspace, 4_B).count(), wide.count())
        : argmax.valid() ? state_.memory.writable(argmax, wide)
                         : MutableData();
    state_.beginCall(index_);
    kernel_.run({inputData_, outputData_, stateData_, argmaxData, state_.workspace(),
                 state_.history(step_, kernel_.history)});
    if (hasNarrowPositions()) {
        narrowPositions(viewAs<std::int32_t>(ConstData(argmaxData)),
                        state_.memory.writable(argmax, wide / 4));
    }
    if (const BufferId mask = step_.bufferAt(Port::Mask); mask.valid()) {
        const auto values = viewAs<float>(ConstData(outputData_.at(0)));
        packMask(values, maskedRangeOf(*operands_.op),
                 state_.memory.writable(mask, Bytes((values.size() + 7) / 8)));
    }
}

}  // namespace arenascope
