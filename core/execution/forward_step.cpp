#include "core/execution/forward_step.h"

#include <algorithm>
#include <deque>

#include "core/base/error.h"

namespace arenascope {
namespace {

/// An empty output's other dimensions may be huge, and no kernel should have to mind that.
ForwardKernel prepareUnlessEmpty(const Operands& operands) {
    if (std::ranges::all_of(operands.outputs, [](const Tensor* output) {
            return output == nullptr || output->elements() == 0;
        })) {
        return {[](const ForwardCall& /*call*/) {}};
    }
    return kernelsOf(operands).prepareForward(operands);
}

}  // namespace

const KernelEntry& kernelsOf(const Operands& operands) {
    const KernelEntry* entry = kernelFor(operands.op->code);
    if (entry == nullptr || ruleFor(operands.op->code) == nullptr) {
        throw RunError("there is no kernel for it, so the model can be planned but not run");
    }
    if (std::ranges::any_of(operands.inputs,
                            [](const Tensor* input) { return input != nullptr && input->encoded; })) {
        throw RunError(
            "it has a sparse, compressed or block-quantised operand, which can be planned but not run");
    }
    return *entry;
}

ForwardStep::ForwardStep(RunState& state, StepIndex index)
    : state_(state),
      index_(index),
      step_(state.schedule.steps[index]),
      operands_(operandsOf(state.model.graphs[step_.graph], *state.schedule.operatorOf(step_))),
      rule_(ruleFor(operands_.op->code)),
      inputData_(operands_.inputs.size()),
      stateData_(operands_.inputs.size()),
      outputData_(operands_.outputs.size()) {
    kernelsOf(operands_);
    for (std::size_t slot = 0; slot < operands_.inputs.size(); ++slot) {
        const Tensor* input = inputs_.emplace_back(state.inputSlot(step_, slot)).tensor;
        shapedLate_ = shapedLate_ ||
                      (input != nullptr && (input->dynamic || (isParameter(slot) && !input->isConstant())));
    }
    for (std::size_t slot = 0; slot < operands_.outputs.size(); ++slot) {
        const Tensor* output = outputs_.emplace_back(state.outputSlot(step_, slot)).tensor;
        shapedLate_ = shapedLate_ || (output != nullptr && output->dynamic);
    }
}

bool ForwardStep::isParameter(std::size_t slot) const {
    return slot < 32 && (rule_->shapeInputs >> slot & 1U) != 0;
}

void ForwardStep::prepareForCurrentValues() {
    std::vector<Array> current(inputs_.size());
    for (std::size_t slot = 0; slot < inputs_.size(); ++slot) {
        if (inputs_[slot].tensor != nullptr) {
            const ConstData values = isParameter(slot) ? state_.read(inputs_[slot]) : ConstData();
            current[slot] = {
                inputs_[slot].tensor->type, inputs_[slot].tensor->shape, {values.begin(), values.end()}};
        }
    }
    Operands operands = operands_;
    std::deque<Tensor> parameters;
    if (!kernel_.run || current != preparedFor_) {
        kernel_ = {};
        preparedFor_ = std::move(current);
        for (std::size_t slot = 0; slot < inputs_.size(); ++slot) {
            if (inputs_[slot].tensor != nullptr && isParameter(slot)) {
                operands.inputs[slot] = &parameters.emplace_back(*inputs_[slot].tensor);
                parameters.back().data = preparedFor_[slot].data;
                parameters.back().foldedValues.reset();
            }
        }
        outputShapes_ = rule_->outputShapes(operands);
    }
    for (std::size_t slot = 0; slot < outputs_.size(); ++slot) {
        Tensor* output = outputs_[slot].tensor;
        if (output == nullptr) {
            continue;
        }
        if (!output->dynamic && elementCount(outputShapes_.at(slot)) != output->elements()) {
            throw RunError(fmt::format("its output has the shape {}, but was planned as {}",
                                       shapeText(outputShapes_[slot]), shapeText(output->shape)));
        }
        output->shape = outputShapes_.at(slot);
        state_.write(outputs_[slot]);  // Refuses an oversized result before a kernel is prepared for it.
    }
    if (!kernel_.run) {
        kernel_ = prepareUnlessEmpty(operands);
    }
}

void ForwardStep::prepare() {
    if (kernel_.run && !shapedLate_) {
        return;
    }
    state_.packedBytes -= kernel_.packed;
    if (shapedLate_) {
        prepareForCurrentValues();
    } else {
        kernel_ = prepareUnlessEmpty(operands_);
    }
    state_.packedBytes += kernel_.packed;
    state_.reserveWorkspace(kernel_.workspace);
}

void ForwardStep::run() {
    const bool viewInPlace = rule_->sharing == Sharing::View && inputs_[0].buffer.valid() &&
                             outputs_[0].buffer.valid() &&
                             state_.schedule.buffers[outputs_[0].buffer].aliasOf.valid() &&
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
        if (inputs_[slot].tensor != nullptr && inputs_[slot].tensor->variable) {
            stateData_[slot] = state_.write(inputs_[slot]);
        }
    }
    const BufferId argmax = step_.bufferAt(Port::Argmax);
    const MutableData argmaxData =
        argmax.valid() ? state_.memory.writable(argmax, sizeOf(ElementType::Int32, operands_.output().shape))
                       : MutableData();
    state_.beginCall(index_);
    kernel_.run({inputData_, outputData_, stateData_, argmaxData, state_.workspace()});
}

}  // namespace arenascope
