// onert trains in six arenas that never share, plus a mirror of the weights for Adam. It plans the forward
// pass along one order and runs it along another: the events here follow the first, the lives the second.

#include "core/ir/training_metadata.h"
#include "core/planning/runtimes/onert/lowered_graph.h"
#include "core/planning/runtimes/onert/onert.h"
#include "core/planning/runtimes/onert/use_counting.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope::onert {
namespace {

constexpr Bytes trainingAlignment{16};

/// An operand's value or its gradient, as the tables of training know it.
struct TrainingKey {
    static constexpr int operandShift = 16;
    std::int64_t value = 0;

    TrainingKey(OperandIndex operand, bool forward)
        : value(std::int64_t{operand.value} << operandShift | (forward ? 1 : 0)) {}
    [[nodiscard]] OperandIndex operand() const { return OperandIndex(value >> operandShift); }
    [[nodiscard]] bool forward() const { return (value & 1) != 0; }
};

TrainingFormulas formulasFor(const Schedule& schedule, const TrainingGraph& training) {
    const auto metadata = readTrainingMetadata(*schedule.model);
    const float scale =
        metadata && metadata->sumsOverBatch ? 1 : 1 / samplesIn(training.graph.tensors[training.prediction]);
    return {.loss = schedule.options.loss.value_or(Loss::MeanSquaredError),
            .fromLogits = !endsInSoftmax(training.graph),
            .probabilityFloor = 1e-20F,
            .lossScale = scale,
            .gradientScale = scale,
            .optimizer = schedule.options.optimizer.value_or(Optimizer::Sgd)};
}

/// An arena, and the counting that will give its events.
struct CountedArena {
    ArenaIndex index;
    UseCounting counting;
};

class TrainingBuilder {
public:
    explicit TrainingBuilder(ScheduleBuilder& builder)
        : builder_(builder),
          schedule_(builder.schedule()),
          model_(*schedule_.model),
          training_(trainingGraphOf(schedule_)),
          graph_(training_.graph),
          lowered_(model_.graphs[schedule_.entry], Mode::Training),
          part_(lowered_.trainedPart()),
          constants_(lowered_.operands.size()),
          backProps_(graph_.tensors.size()) {}

    void build() {
        schedule_.training = formulasFor(schedule_, training_);
        if (schedule_.training->optimizer == Optimizer::Adam) {
            schedule_.arenas[optimizerState_].mirror = {trainable_.index, 2};
        }
        addForward();
        addValues();
        addArgmaxes();
        for (const OperatorIndex op : lowered_.planningOrder(part_)) {
            addForwardTurns(op);
        }
        for (const BackwardOperator& backward : training_.backward) {
            addBackward(backward);
        }
        schedule_.routines[call_.routine].steps.past = schedule_.steps.nextIndex();
        for (CountedArena* arena :
             {&activations_, &trainable_, &backprop_, &gradient_, &disposable_, &layerScope_}) {
            schedule_.arenas[arena->index].events = arena->counting.events();
            for (const BufferId unused : arena->counting.unused()) {
                builder_.keepAlive(unused, builder_.lastStep());
            }
        }
        countCallersCopies();
        addTrainingRefusals(schedule_, training_);
        addTrainingFindings(schedule_, training_, lowered_.planningOrder(part_) != withLoss(order_));
    }

private:
    CountedArena addArena(const char* name) { return {schedule_.arenas.add({.name = name})}; }

    BufferId put(BufferId id, CountedArena& arena) {
        Buffer& buffer = builder_[id];
        buffer.arena = arena.index;
        buffer.alignment = schedule_.options.alignment.value_or(trainingAlignment);
        buffer.size = alignUp(buffer.size, buffer.alignment);
        arena.counting.buffers.push_back(id);
        return id;
    }

    /// A buffer of the same key, name and tensor as a value.
    BufferId addTwin(BufferId value, Role role, CountedArena& arena) {
        const Buffer& model = builder_[value];
        return put(builder_.addBuffer({.key = model.key,
                                       .name = model.name,
                                       .role = role,
                                       .size = model.size,
                                       .graph = model.graph,
                                       .tensor = model.tensor}),
                   arena);
    }

    [[nodiscard]] std::vector<OperatorIndex> withLoss(std::vector<OperatorIndex> order) const {
        order.push_back(training_.lossOperator);
        return order;
    }

    [[nodiscard]] Step lossStep(Phase phase) const {
        return {.phase = phase,
                .graph = schedule_.entry,
                .type = "LOSS",
                .operands = {{Port::Input, 0, values_[training_.prediction]},
                             {Port::Input, 1, values_[training_.target]}}};
    }

    void addForward() {
        order_ = lowered_.executionOrder();
        std::erase(order_, training_.lossOperator);
        call_ = builder_
                    .addForwardPass({.order =
                                         [&](GraphIndex graph) {
                                             return graph == schedule_.entry
                                                        ? order_
                                                        : LoweredGraph(model_.graphs[graph], Mode::Inference)
                                                              .executionOrder();
                                         }})
                    .front();
        values_ = call_.buffers;
        const BufferId target = builder_.addBuffer({.key = "y_true",
                                                    .name = "target",
                                                    .role = Role::Target,
                                                    .size = graph_.tensors[training_.target].size(),
                                                    .graph = schedule_.entry});
        const BufferId loss = builder_.addBuffer({.key = "loss",
                                                  .name = "loss",
                                                  .role = Role::Loss,
                                                  .size = graph_.tensors[training_.loss].size(),
                                                  .graph = schedule_.entry});
        values_.insert(values_.end(), {target, loss});
        schedule_.routines[call_.routine].target = target;
        builder_.keepAlive(target, StepIndex(-1));
        builder_.addOperand(builder_.addStep(lossStep(Phase::Loss)), {Port::Output, 0, loss, Access::Write});
    }

    /// The first claims of `activations` and all of `trainable` come in the order of two more hash tables.
    void addValues() {
        HashOrder<TrainingKey> chains;
        for (const OperandIndex operand : part_.operands) {
            chains.add({operand, true});
            chains.add({operand, false});
        }
        HashOrder<TrainingKey> computed;
        for (const TrainingKey key : chains.copy()) {
            if (key.forward() && lowered_.operands[key.operand()].constant) {
                addConstant(key.operand());
            } else if (key.forward()) {
                computed.add(key);
            }
        }
        for (const TrainingKey key : computed) {
            const BufferId value = values_[lowered_.operands[key.operand()].tensor];
            if (builder_[value].storage == Storage::Transient) {
                put(value, activations_);
            }
        }
    }

    void addConstant(OperandIndex index) {
        const LoweredOperand& operand = lowered_.operands[index];
        if (graph_.tensors[operand.tensor].variable) {
            return;
        }
        constants_[index] = put(builder_.addTensor(schedule_.entry, operand.tensor), trainable_);
        Buffer& buffer = builder_[constants_[index]];
        buffer.storage = Storage::Carried;
        buffer.rule = "onert copies every constant into this arena, trained or not.";
        if (operand.copiedFor.valid()) {
            buffer.key = fmt::format("op{}.{}", operand.copiedFor, buffer.key);
        }
        for (const OperatorIndex reader : operand.readers) {
            for (std::int32_t slot = 0; const OperandIndex input : lowered_.operators[reader].inputs) {
                if (input == index) {
                    builder_.addOperand(call_.steps[reader].first, {Port::Input, slot, constants_[index]});
                }
                ++slot;
            }
        }
    }

    [[nodiscard]] std::vector<KernelBlock> blocksOf(OperatorIndex op) const {
        return backwardBlocksOf(operandsOf(graph_, graph_.operators[op]));
    }

    BufferId addKernelBlock(OperatorIndex op, std::size_t number, const KernelBlock& block) {
        const BufferId id = builder_.addBuffer({.key = fmt::format("op{}.s{}", op, number),
                                                .name = block.purpose,
                                                .role = Role::Scratch,
                                                .size = block.size,
                                                .graph = schedule_.entry});
        return schedule_.options.layerScope ? put(id, layerScope_) : id;
    }

    void addArgmaxes() {
        for (const BackwardOperator& backward : training_.backward) {
            const std::vector<KernelBlock> blocks = blocksOf(backward.op);
            if (!blocks.empty() && blocks.front().isArgmax) {
                const BufferId argmax = addKernelBlock(backward.op, 0, blocks.front());
                builder_.addOperand(call_.steps[backward.op].first, {Port::Argmax, 0, argmax, Access::Write});
            }
        }
    }

    void addForwardTurns(OperatorIndex op) {
        activations_.counting.turns.push_back({distinctBuffers(graph_.operators[op].outputs, values_),
                                               distinctBuffers(graph_.operators[op].inputs, values_)});
        if (op != training_.lossOperator) {
            layerScope_.counting.turns.push_back(
                {{schedule_.steps[call_.steps[op].first].bufferAt(Port::Argmax)}});
        }
    }

    void addBackward(const BackwardOperator& backward) {
        const Operator& op = graph_.operators[backward.op];
        const bool isLoss = backward.op == training_.lossOperator;
        Step step = isLoss ? lossStep(Phase::Backward)
                           : Step{.phase = Phase::Backward,
                                  .graph = schedule_.entry,
                                  .op = backward.op,
                                  .type = op.typeName()};
        for (CountedArena* arena : {&backprop_, &gradient_, &disposable_}) {
            arena->counting.turns.emplace_back();
        }
        backprop_.counting.turns.back().uses = distinctBuffers(op.outputs, backProps_);
        for (std::int32_t slot = 0; const BufferId incoming : backprop_.counting.turns.back().uses) {
            step.operands.push_back({Port::OutputGradient, slot++, incoming});
        }
        Step accumulation{.phase = Phase::Accumulate, .graph = step.graph, .op = step.op, .type = step.type};
        std::map<std::int32_t, WeightUpdate> updates;
        for (const std::size_t position : backward.gradients) {
            const auto slot = static_cast<std::int32_t>(position);
            if (const BufferId weight = constants_[lowered_.operators[backward.op].inputs[position]];
                weight.valid()) {
                updates[slot] = addWeightGradient(weight);
                step.operands.push_back({Port::InputGradient, slot, updates[slot].gradient, Access::Write});
            } else {
                addBackProp(op.inputs[position], slot, step, accumulation);
            }
        }
        if (!isLoss) {
            addKernelReads(step, schedule_.steps[call_.steps[backward.op].first], model_);
        }
        const StepIndex index = builder_.addStep(std::move(step));
        for (const BufferId written : backprop_.counting.turns.back().defines) {
            builder_.keepAlive(written, index);
        }
        keepValues(backward, index);
        addKernelScratch(backward.op, index);
        if (!accumulation.operands.empty()) {
            builder_.addStep(std::move(accumulation));
        }
        if (training_.trained.contains(backward.op)) {
            builder_.addStep(updateStep(schedule_, backward.op, updates, TrainedPart::All));
        }
    }

    WeightUpdate addWeightGradient(BufferId weight) {
        WeightUpdate update{weight, addTwin(weight, Role::Gradient, gradient_)};
        gradient_.counting.turns.back().defines.push_back(update.gradient);
        gradient_.counting.turns.back().uses.push_back(update.gradient);
        if (schedule_.training->optimizer == Optimizer::Adam) {
            auto& mirror = schedule_.arenas[optimizerState_].mirror;
            const auto moments = addMoments(builder_, builder_[weight]);
            for (std::int32_t copy = 0; const BufferId moment : moments) {
                builder_[moment].arena = optimizerState_;
                mirror->images.push_back({moment, weight, copy++});
            }
            update.firstMoment = moments[0];
            update.secondMoment = moments[1];
        }
        return update;
    }

    /// Where several operators write one gradient, each writes a disposable tensor that is then added on.
    void addBackProp(TensorIndex tensor, std::int32_t slot, Step& step, Step& accumulation) {
        const bool isFirst = !backProps_[tensor].valid();
        if (isFirst) {
            backProps_[tensor] = addTwin(values_[tensor], Role::BackPropagated, backprop_);
            backprop_.counting.turns.back().defines.push_back(backProps_[tensor]);
        }
        if (tensor == training_.target) {
            return;
        }
        const auto repeated = std::ranges::find_if(step.operands, [&](const Operand& operand) {
            return operand.port == Port::InputGradient && builder_[operand.buffer].tensor == tensor;
        });
        if (repeated != step.operands.end()) {
            step.operands.push_back({Port::InputGradient, slot, repeated->buffer, Access::Modify});
            return;
        }
        BufferId written = backProps_[tensor];
        if (training_.gradients[tensor].definitions.size() > 1) {
            written = addTwin(values_[tensor], Role::BackPropagated, disposable_);
            builder_[written].key =
                fmt::format("op{}.t{}", step.op.valid() ? step.op : training_.lossOperator, tensor);
            builder_[written].rule =
                "Several operators write this gradient, so each has a private copy first.";
            disposable_.counting.turns.back().defines.push_back(written);
            disposable_.counting.turns.back().uses.push_back(written);
            accumulation.operands.push_back({Port::Input, slot, written});
            accumulation.operands.push_back(
                {Port::Output, slot, backProps_[tensor], isFirst ? Access::Write : Access::Modify});
        }
        step.operands.push_back({Port::InputGradient, slot, written, Access::Write});
    }

    /// onert keeps values by the type of the operator, whether or not its backward reads them.
    void keepValues(const BackwardOperator& backward, StepIndex step) {
        const Operator& op = graph_.operators[backward.op];
        std::vector<TensorIndex> kept(backward.keptInputs.size());
        std::ranges::transform(backward.keptInputs, kept.begin(),
                               [&](std::size_t slot) { return op.inputs[slot]; });
        if (backward.keepsOutput) {
            kept.insert(kept.end(), op.outputs.begin(), op.outputs.end());
        }
        activations_.counting.turns.push_back({.uses = distinctBuffers(kept, values_)});
        for (const BufferId value : activations_.counting.turns.back().uses) {
            builder_.keepAlive(value, step);
            builder_[value].rule =
                fmt::format("onert keeps it for {}.", training_.label({backward.op, true}));
        }
    }

    void addKernelScratch(OperatorIndex op, StepIndex step) {
        const std::vector<KernelBlock> blocks = blocksOf(op);
        Turn turn{.uses = {schedule_.steps[step].bufferAt(Port::Argmax)}};
        Bytes total;
        for (std::size_t number = 0; number < blocks.size(); ++number) {
            total += blocks[number].size;
            if (schedule_.options.layerScope && !blocks[number].isArgmax) {
                turn.defines.push_back(addKernelBlock(op, number, blocks[number]));
                turn.uses.push_back(turn.defines.back());
                builder_.useAsScratch(step, turn.defines.back());
            }
        }
        layerScope_.counting.turns.push_back(std::move(turn));
        if (!schedule_.options.layerScope && total > 0_B) {
            countKernelScratch(schedule_, training_.label({op}), total,
                               graph_.operators[op].code != OpCode::DEPTHWISE_CONV_2D);
        }
    }

    void countCallersCopies() {
        OutsidePart part{
            .name = "inputs-and-outputs",
            .why =
                "The application holds a batch of inputs, its targets and the output; onert copies "
                "them to and from its arena."};
        std::vector<TensorIndex> ends = graph_.inputs;
        ends.insert(ends.end(), graph_.outputs.begin(), graph_.outputs.end());
        ends.push_back(training_.target);
        for (const BufferId end : distinctBuffers(ends, values_)) {
            const TensorIndex tensor = builder_[end].tensor.valid() ? builder_[end].tensor : training_.target;
            part.entries.push_back(
                {builder_[end].key + " " + builder_[end].name, graph_.tensors[tensor].size()});
            part.bytes += part.entries.back().bytes;
        }
        schedule_.outside.push_back(std::move(part));
    }

    ScheduleBuilder& builder_;
    Schedule& schedule_;
    const Model& model_;
    TrainingGraph training_;
    const Graph& graph_;
    LoweredGraph lowered_;
    PartialGraph part_;

    CountedArena activations_ = addArena("activations");
    CountedArena trainable_ = addArena("trainable");
    ArenaIndex optimizerState_ = addArena("optimizer-state").index;
    CountedArena backprop_ = addArena("backprop");
    CountedArena gradient_ = addArena("gradient");
    CountedArena disposable_ = addArena("disposable");
    CountedArena layerScope_ = addArena("layer-scope");

    std::vector<OperatorIndex> order_;
    GraphCall call_;
    TensorBuffers values_;
    IndexedVector<OperandIndex, BufferId> constants_;
    TensorBuffers backProps_;
};

}  // namespace

void addTraining(ScheduleBuilder& builder) {
    TrainingBuilder(builder).build();
}

}  // namespace arenascope::onert
