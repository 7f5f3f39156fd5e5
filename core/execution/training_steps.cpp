#include "core/execution/training_steps.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/kernels/loss.h"
#include "core/kernels/optimizer.h"

namespace arenascope {
namespace {

const Tensor& floatTensorIn(const RunState& state, BufferId buffer) {
    const Tensor* tensor = buffer.valid() ? state.schedule.tensorOf(buffer) : nullptr;
    require(tensor != nullptr && tensor->type == ElementType::Float32, "training needs float32 tensors");
    return *tensor;
}

BufferId neededBuffer(const Step& step, Port port, std::int32_t slot) {
    const BufferId buffer = step.bufferAt(port, slot);
    if (!buffer.valid()) {
        throw RunError(fmt::format("the plan has no block for its {} {}", nameOf(port), slot));
    }
    return buffer;
}

const TrainingFormulas& formulasOf(const RunState& state) {
    require(state.schedule.training.has_value(), "an inference plan has a training step");
    return *state.schedule.training;
}

/// A bias is trained whole, even one that has rows.
TrainedPart partFor(const Schedule& schedule, const Step& step, BufferId weight) {
    const Operator* op = schedule.operatorOf(step);
    constexpr std::size_t biasSlot = 2;
    const bool isBias = op != nullptr && op->inputs.size() > biasSlot &&
                        op->inputs[biasSlot] == schedule.buffers[weight].tensor;
    return isBias ? TrainedPart::All : step.part;
}

UpdateCall updateCallFor(RunState& state, const Step& step, const Operand& weight) {
    const Tensor& tensor = floatTensorIn(state, weight.buffer);
    const ElementRange range = trainedRange(tensor, partFor(state.schedule, step, weight.buffer));
    const auto beside = [&](Port port) {
        return state.floats(neededBuffer(step, port, weight.slot), range.count);
    };
    UpdateCall call{state.floats(weight.buffer, tensor.elements()).subspan(range.first, range.count),
                    beside(Port::Input)};
    if (formulasOf(state).optimizer == Optimizer::Adam) {
        call.firstMoment = beside(Port::FirstMoment);
        call.secondMoment = beside(Port::SecondMoment);
    }
    return call;
}

}  // namespace

ElementRange trainedRange(const Tensor& tensor, TrainedPart part) {
    const std::int64_t all = tensor.elements();
    if ((part != TrainedPart::Upper && part != TrainedPart::Lower) || tensor.rank() < 2 || all == 0) {
        return {0, all};
    }
    const std::int64_t half = all / tensor.shape[0] * (tensor.shape[0] / 2);
    return {part == TrainedPart::Upper ? 0 : all - half, half};
}

double runLoss(RunState& state, StepIndex index) {
    const Step& step = state.schedule.steps[index];
    const BufferId prediction = neededBuffer(step, Port::Input, 0);
    const Tensor& tensor = floatTensorIn(state, prediction);
    const std::int64_t count = tensor.elements();
    require(count > 0, "the model's output is empty");
    const std::int64_t samples = tensor.rank() > 1 ? tensor.shape.front() : 1;
    const LossCall call{samples,
                        tensor.rank() > 0 ? tensor.shape.back() : 1,
                        state.floats(prediction, count),
                        state.floats(neededBuffer(step, Port::Input, 1), count),
                        state.floats(step.bufferAt(Port::Output), samples),
                        state.floats(step.bufferAt(Port::InputGradient), count)};
    state.beginCall(index);
    return computeLoss(formulasOf(state), call);
}

void runAccumulate(RunState& state, StepIndex index) {
    const Step& step = state.schedule.steps[index];
    state.beginCall(index);
    for (const Operand& sum : step.operands) {
        if (sum.port != Port::Output) {
            continue;
        }
        const BufferId part = step.bufferAt(Port::Input, sum.slot);
        const Bytes size = state.schedule.buffers[sum.buffer].size;
        const Bytes shared = part.valid() ? std::min(size, state.schedule.buffers[part].size) : size;
        const std::span<float> total = viewAs<float>(state.memory.writable(sum.buffer, shared));
        const std::span<float> added = state.floats(part, std::ssize(total));
        for (std::size_t at = 0; at < total.size(); ++at) {
            total[at] = (sum.reads() ? total[at] : 0) + (added.empty() ? 0 : added[at]);
        }
    }
}

void runUpdate(RunState& state, StepIndex index, std::int64_t number) {
    const Step& step = state.schedule.steps[index];
    state.beginCall(index);
    for (const Operand& weight : step.operands) {
        if (weight.port == Port::Output) {
            UpdateCall call = updateCallFor(state, step, weight);
            call.number = number;
            updateWeights(formulasOf(state), state.options.hyperparameters, call);
        }
    }
}

std::vector<Execution::Trainable> trainablesOf(RunState& state) {
    std::map<TensorIndex, Execution::Trainable> byTensor;
    for (const Step& step : state.schedule.steps) {
        for (const Operand& weight : step.operands) {
            if (state.schedule.isTrainedBy(step, weight)) {
                const UpdateCall call =
                    step.phase == Phase::Update ? updateCallFor(state, step, weight) : UpdateCall();
                const TensorIndex tensor = state.schedule.buffers[weight.buffer].tensor;
                const std::span<float> all =
                    state.floats(weight.buffer, floatTensorIn(state, weight.buffer).elements());
                byTensor.emplace(tensor,
                                 Execution::Trainable{tensor, all, call.firstMoment, call.secondMoment});
            }
        }
    }
    std::vector<Execution::Trainable> trainables;
    trainables.reserve(byTensor.size());
    for (const auto& [tensor, trainable] : byTensor) {
        trainables.push_back(trainable);
    }
    return trainables;
}

}  // namespace arenascope
