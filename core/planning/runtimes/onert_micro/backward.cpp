#include "core/planning/runtimes/onert_micro/backward.h"

#include "core/base/sentence.h"
#include "core/ir/training_graph.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/onert_micro/kernels.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope::onert_micro {
namespace {

/// How much of its weight gradient the real FULLY_CONNECTED clears, even if only half the rows have a block.
Bytes clearedBytes(const Operands& operands) {
    const Shape& input = operands.input(0).shape;
    const Shape& output = operands.output().shape;
    return input.size() < 2 || output.size() < 2 ? 0_B : sizeOf(ElementType::Float32, {output[1], input[1]});
}

}  // namespace

bool isHalf(TrainedPart part) {
    return part == TrainedPart::Upper || part == TrainedPart::Lower;
}

TrainedPart rowsTrained(const Graph& graph, const TrainedRange& range, OperatorIndex op) {
    const TrainedPart part = range.partOf(graph, op).value_or(TrainedPart::All);
    const OpCode code = graph.operators[op].code;
    return isHalf(part) && code != OpCode::CONV_2D && code != OpCode::FULLY_CONNECTED ? TrainedPart::All
                                                                                      : part;
}

BackwardRunner::BackwardRunner(ScheduleBuilder& builder, Heap& heap, const TrainedRange& range,
                               const ForwardRunner& forward, const GraphCall& call)
    : builder_(builder),
      schedule_(builder.schedule()),
      graph_(schedule_.model->graphs[call.graph]),
      heap_(heap),
      range_(range),
      forward_(forward),
      call_(call),
      lists_(schedule_.lists.at(Phase::Backward)),
      gradients_(graph_.tensors.size()),
      written_(graph_.tensors.size()) {}

TensorBuffers BackwardRunner::run(BufferId target) {
    addGradients();
    addLoss(target);
    for (std::size_t slot = 0; slot < lists_.alloc.size(); ++slot) {
        runSlot(slot);
    }
    TensorBuffers left = gradients_;
    std::ranges::replace_if(
        left, [&](BufferId gradient) { return !heap_.holds(gradient); }, BufferId());
    return left;
}

void BackwardRunner::addGradients() {
    const auto add = [&](TensorIndex index) {
        const Tensor& tensor = graph_.tensors[index];
        if (!gradients_[index].valid()) {
            gradients_[index] =
                builder_.addBuffer({.key = fmt::format("t{}", index),
                                    .name = tensor.name,
                                    .role = tensor.isConstant() ? Role::Gradient : Role::BackPropagated,
                                    .storage = tensor.dynamic ? Storage::Dynamic : Storage::Transient,
                                    .size = tensor.size(),
                                    .graph = call_.graph,
                                    .tensor = index});
        }
    };
    std::ranges::for_each(graph_.outputs, add);
    for (const std::vector<TensorIndex>& slot : lists_.alloc) {
        std::ranges::for_each(slot, add);
    }
    for (const auto& [index, part] : range_.config) {
        const Operator& op = graph_.operators[index];
        if (!isHalf(rowsTrained(graph_, range_, index)) || !graph_.tensors[op.inputs[1]].isConstant()) {
            continue;
        }
        Shape half = graph_.tensors[op.inputs[1]].shape;
        half.front() /= 2;
        const BufferId gradient = gradients_[op.inputs[1]];
        builder_[gradient].size = sizeOf(graph_.tensors[op.inputs[1]].type, half);
        if (op.code == OpCode::FULLY_CONNECTED &&
            clearedBytes(operandsOf(graph_, op)) > builder_[gradient].size) {
            overrun_.push_back(gradient);
        }
    }
}

void BackwardRunner::addLoss(BufferId target) {
    const TensorIndex prediction = graph_.outputs.front();
    const StepIndex step =
        builder_.addStep({.phase = Phase::Loss,
                          .graph = call_.graph,
                          .type = "LOSS",
                          .operands = {{Port::Input, 0, call_.buffers[prediction]},
                                       {Port::Input, 1, target},
                                       {Port::InputGradient, 0, gradients_[prediction], Access::Write}}});
    written_[prediction] = true;
    Step clearing{.phase = Phase::Accumulate, .graph = call_.graph, .type = "CLEAR"};
    for (std::int32_t slot = 0; const TensorIndex output : graph_.outputs) {
        heap_.allocate(gradients_[output], step);
        if (!written_[output]) {
            written_[output] = true;
            clearing.operands.push_back({Port::Output, slot++, gradients_[output], Access::Write});
        }
    }
    if (!clearing.operands.empty()) {
        builder_.addStep(std::move(clearing));
    }
}

void BackwardRunner::runSlot(std::size_t slot) {
    const OperatorIndex index = graph_.operators.nextIndex() - 1 - static_cast<std::int32_t>(slot);
    const Operator& op = graph_.operators[index];
    const StepIndex now = schedule_.steps.nextIndex();
    for (const TensorIndex tensor : lists_.alloc[slot]) {
        heap_.allocate(gradients_[tensor], now);
    }
    Step step{.phase = Phase::Backward,
              .graph = call_.graph,
              .op = index,
              .type = op.typeName(),
              .part = rowsTrained(graph_, range_, index)};
    addOutputGradients(step, op, gradients_);
    addInputGradients(step);
    addKernelReads(step, schedule_.steps[call_.steps[index].first], *schedule_.model);
    builder_.addStep(std::move(step));

    std::vector<BufferId> scratch;
    if (const BufferId history = forward_.historyOf(index); history.valid()) {
        builder_.addOperand(now, {Port::Scratch, 0, scratch.emplace_back(history)});
    }
    for (const ScratchRequest& request : backwardScratchOf(operandsOf(graph_, op), index != range_.first)) {
        heap_.allocate(scratch.emplace_back(builder_.addScratch(now, request.size, request.purpose)), now);
    }
    for (const BufferId block : scratch) {
        heap_.release(block, now);
    }
    for (const TensorIndex tensor : lists_.free[slot]) {
        heap_.release(gradients_[tensor], now);
        heap_.release(call_.buffers[tensor], now);
    }
}

/// The real kernels overwrite an input's gradient; ours add to it, so that they are right.
void BackwardRunner::addInputGradients(Step& step) {
    const Operator& op = graph_.operators[step.op];
    const auto part = range_.partOf(graph_, step.op);
    const auto weights =
        part ? trainedSlots(graph_, op, *part, BackwardRules::WholeRange) : std::vector<std::size_t>();
    for (std::size_t slot = 0; slot < op.inputs.size(); ++slot) {
        const TensorIndex input = op.inputs[slot];
        if (!input.valid() ||
            (countsAsConstant(graph_.tensors[input]) ? std::ranges::count(weights, slot) == 0
                                                     : step.op == range_.first)) {
            continue;
        }
        const BufferId gradient = gradients_[input];
        if (!heap_.holds(gradient) && !graph_.tensors[input].dynamic) {
            late_.insert(gradient.valid() ? gradient : call_.buffers[input]);
        }
        if (gradient.valid() && graph_.tensors[input].type == ElementType::Float32) {
            step.operands.push_back({Port::InputGradient, static_cast<std::int32_t>(slot), gradient,
                                     written_[input] ? Access::Modify : Access::Write});
            written_[input] = true;
        }
    }
}

void BackwardRunner::addFindings() {
    late_.erase(BufferId());
    reportBuffers(schedule_, Level::Error, FindingKind::LateGradient, {late_.begin(), late_.end()},
                  "A kernel writes the gradient {keys} before it has a block. If a tensor has several "
                  "readers, onert-micro allocates its gradient only when the backward pass reaches the "
                  "earliest of them. Train only the operators after the branches join.");
    reportBuffers(schedule_, Level::Error, FindingKind::Overflow, overrun_,
                  "The real FULLY_CONNECTED clears the whole weight gradient {keys}, whose block holds "
                  "half the rows, and so writes past its end. Train `all` or `bias` of that operator.");
    std::vector<BufferId> stray;
    std::ranges::copy_if(gradients_, std::back_inserter(stray), [&](BufferId gradient) {
        return heap_.holds(gradient) && builder_[gradient].role == Role::BackPropagated;
    });
    reportBuffers(schedule_, Level::Error, FindingKind::StrayGradient, stray,
                  "onert-micro never frees the gradient {keys}, whose tensor is computed before the "
                  "trained operators, so the optimizer mistakes it for the gradient of a weight. Start "
                  "training before or after that branch.");
    if (graph_.outputs.size() > 1) {
        schedule_.findings.push_back({Level::Warning, FindingKind::OneLoss,
                                      "onert-micro computes a loss for every output. The plan has a gradient "
                                      "for each, but a run here trains for the first output alone."});
    }
    if (range_.overshoots) {
        schedule_.findings.push_back(
            {Level::Warning, FindingKind::TooManyLayers,
             sentence("{} is more than the model's {}, so onert-micro's forward pass keeps nothing for the "
                      "backward pass. Use {}.",
                      mention("train-layers"), counted(std::ssize(graph_.operators), "operator"),
                      cureBy("train-layers", "0"))});
    }
}

}  // namespace arenascope::onert_micro
