#include "core/planning/runtimes/ideal/training_passes.h"

#include <algorithm>
#include <set>

#include "core/ir/operator_rules.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/runtimes/ideal/trained_weights.h"
#include "core/planning/runtimes/ideal/training_agenda.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope {
namespace {

bool endsInProbabilities(const TrainingGraph& training) {
    for (TensorIndex tensor = training.prediction;
         tensor.valid() && !training.values[tensor].definitions.empty();) {
        const Operator& op = training.graph.operators[training.values[tensor].definitions.front().op];
        const OperatorRule* rule = ruleFor(op.code);
        if (rule == nullptr || rule->sharing != Sharing::View || op.inputs.empty()) {
            return op.code == OpCode::SOFTMAX || op.code == OpCode::LOGISTIC;
        }
        tensor = op.inputs.front();
    }
    return false;
}

TrainingFormulas kerasFormulas(const Schedule& schedule, const TrainingGraph& training) {
    const PlanOptions& options = schedule.options;
    const auto metadata = readTrainingMetadata(*schedule.model);
    const bool ownLoss = metadata && metadata->loss == options.training.loss;
    const float samples =
        samplesIn(training.graph.tensors[training.prediction]) * static_cast<float>(roundsOf(options));
    const float scale = ownLoss && metadata->sumsOverBatch ? 1 : 1 / samples;
    return {.loss = options.training.loss.value_or(Loss::MeanSquaredError),
            .fromLogits = options.training.loss == Loss::CrossEntropy &&
                          ((ownLoss && metadata->fromLogits) || !endsInProbabilities(training)),
            .lossScale = scale,
            .gradientScale = scale,
            .optimizer = options.training.optimizer.value_or(Optimizer::Sgd)};
}

class TrainingPasses {
public:
    TrainingPasses(ScheduleBuilder& builder, const IdealChoices& choices)
        : builder_(builder),
          schedule_(builder.schedule()),
          frozenSteps_(choices.frozenSteps),
          recomputed_(choices.recomputed),
          agenda_(*schedule_.model, schedule_.options),
          training_(agenda_.training),
          items_(agenda_.itemsWith(choices.recomputed)),
          weights_(builder, agenda_) {}

    void add() {
        schedule_.training = kerasFormulas(schedule_, training_);
        if (schedule_.training->fromLogits) {
            schedule_.assumptions.emplace_back("The cross-entropy takes the model's output as logits.");
        }
        const std::int32_t rounds = roundsOf(schedule_.options);
        if (rounds == 1) {
            addSamplePass(1, updatesAfterEachItem());
            return;
        }
        addSamplePass(1, {});
        addSamplePass(rounds - 1, {});
        const StepIndex first = schedule_.steps.nextIndex();
        weights_.addUpdates(weights_.tensors());
        schedule_.passes.push_back(schedule_.routines.add(
            {.graph = schedule_.entry, .steps = {first, schedule_.steps.nextIndex()}}));
        for (const TensorIndex weight : weights_.tensors()) {
            builder_[weights_.gradientOf(weight)].rule = "It holds the sum over all micro-batches.";
        }
    }

private:
    using Updates = std::map<std::size_t, std::vector<TensorIndex>>;  ///< By position in the agenda.

    [[nodiscard]] const TrainingAgenda::Uses& usesOf(OperatorIndex op) const {
        return agenda_.usesOf(op, stateIn(recomputed_, op));
    }

    /// A weight may change once no later step reads it, even that of a frozen operator that shares it.
    [[nodiscard]] Updates updatesAfterEachItem() const {
        IndexedVector<TensorIndex, std::size_t> lastUse(training_.graph.tensors.size());
        for (std::size_t position = 0; position < items_.size(); ++position) {
            for (const TensorIndex input :
                 distinctOperands(training_.graph.operators[items_[position].op].inputs)) {
                lastUse[input] = position;
            }
        }
        Updates updates;
        for (const TensorIndex weight : weights_.tensors()) {
            updates[lastUse[weight]].push_back(weight);
        }
        return updates;
    }

    /// Gives the pass's routine.
    RoutineIndex addForwardSteps() {
        const StepIndex first = schedule_.steps.nextIndex();
        TensorBuffers frozen(training_.graph.tensors.size());
        const std::vector<BufferId> inputs =
            frozenSteps_ ? frozenSteps_(builder_, frozen) : std::vector<BufferId>();
        const auto buffersOf = [&](GraphIndex graph) {
            TensorBuffers buffers = frozenSteps_ ? withLaterValues(frozen) : builder_.addTensors(graph);
            if (graph == schedule_.entry) {
                weights_.bindValues(buffers);
            }
            return buffers;
        };
        const auto orderOf = [&](GraphIndex graph) {
            std::vector<OperatorIndex> order = fileOrder(schedule_.model->graphs[graph].operators.size());
            order.erase(order.begin(), order.begin() + (frozenSteps_ ? agenda_.firstWhole.value : 0));
            return order;
        };
        GraphCall call = std::move(builder_.addForwardPass({orderOf, buffersOf}).front());
        for (const OperatorIndex op : orderOf(schedule_.entry)) {
            for (const AgendaUse& note : usesOf(op).notes) {
                builder_.addOperand(call.steps[op].first, {note.port, 0, addNote(note), Access::Write});
            }
        }
        values_ = std::move(call.buffers);
        if (frozenSteps_) {
            schedule_.routines[call.routine].steps.first = first;
            schedule_.routines[call.routine].inputs = inputs;
        }
        return call.routine;
    }

    TensorBuffers withLaterValues(TensorBuffers buffers) {
        for (const OperatorIndex op : IndexRange<OperatorIndex>{agenda_.firstWhole, training_.lossOperator}) {
            for (const TensorIndex output : distinctOperands(training_.graph.operators[op].outputs)) {
                buffers[output] = builder_.addTensor(schedule_.entry, output);
            }
        }
        return buffers;
    }

    BufferId addNote(const AgendaUse& note) {
        const bool isMask = note.kind == AgendaUse::Mask;
        return notes_[{note.kind, note.tensor}] = builder_.addBuffer(
                   {.key = fmt::format("{}{}", isMask ? 'r' : 'p', note.tensor),
                    .name = isMask ? "mask" : "positions",
                    .role = Role::Scratch,
                    .size = agenda_.sizeOf(note),
                    .graph = schedule_.entry,
                    .rule = isMask ? "One bit for each value is kept in the place of the ReLU's output."
                                   : "One byte for each maximum is kept in the place of the pool's input."});
    }

    void addSamplePass(std::int32_t repeats, const Updates& updates) {
        const RoutineIndex routine = addForwardSteps();
        gradients_ = TensorBuffers(values_.size());
        addLoss(schedule_.routines[routine]);
        for (std::size_t position = 0; position < items_.size(); ++position) {
            if (const AgendaItem& item = items_[position]; item.isBackward) {
                addBackward(item.op);
            } else {
                addRecomputation(item.op);
            }
            if (const auto due = updates.find(position); due != updates.end()) {
                weights_.addUpdates(due->second);
            }
        }
        schedule_.routines[routine].steps.past = schedule_.steps.nextIndex();
        schedule_.routines[routine].repeats = repeats;
    }

    void addLoss(Routine& pass) {
        pass.target = builder_.addBuffer({.key = "y_true",
                                          .name = "target",
                                          .role = Role::Target,
                                          .size = training_.graph.tensors[training_.target].size(),
                                          .graph = schedule_.entry,
                                          .rule = "The caller fills it together with the inputs."});
        builder_.keepAlive(pass.target, pass.steps.first == StepIndex(0) ? StepIndex(-1) : pass.steps.first);
        builder_.addStep({.phase = Phase::Loss,
                          .graph = schedule_.entry,
                          .type = "LOSS",
                          .operands = {{Port::Input, 0, values_[training_.prediction], Access::Read},
                                       {Port::Input, 1, pass.target, Access::Read},
                                       gradientOperand(training_.prediction, 0)}});
    }

    void addRecomputation(OperatorIndex op) {
        for (const TensorIndex output : distinctOperands(training_.graph.operators[op].outputs)) {
            builder_[values_[output]].rule = "It is not kept, because the backward pass recomputes it.";
            values_[output] = builder_.addTensor(schedule_.entry, output);
            builder_[values_[output]].rule = "It is recomputed for the backward pass.";
        }
        Step step = builder_.forwardStep(schedule_.entry, op, values_);
        step.phase = Phase::Recompute;
        builder_.addStep(std::move(step));
    }

    void addBackward(OperatorIndex op) {
        Step step{.phase = Phase::Backward,
                  .graph = schedule_.entry,
                  .op = op,
                  .type = training_.graph.operators[op].typeName()};
        if (const auto trained = training_.trained.find(op); trained != training_.trained.end()) {
            step.part = trained->second;
        }
        for (const AgendaUse& use : usesOf(op).backward) {
            if (const Operand operand = operandFor(use); operand.buffer.valid()) {
                step.operands.push_back(operand);
            }
        }
        builder_.addStep(std::move(step));
    }

    /// Without a buffer for a frozen constant, and for half of a weight of one row, which is nothing.
    Operand operandFor(const AgendaUse& use) {
        Operand operand{use.port, use.slot, {}, use.access};
        if (use.kind == AgendaUse::Mask || use.kind == AgendaUse::Positions) {
            operand.buffer = notes_.at({use.kind, use.tensor});
        } else if (use.kind != AgendaUse::Gradient) {
            operand.buffer = values_[use.tensor];
        } else if (use.port == Port::OutputGradient) {
            operand.buffer = gradients_[use.tensor];
        } else if (!training_.graph.tensors[use.tensor].isConstant() ||
                   weights_.gradientOf(use.tensor).valid()) {
            return gradientOperand(use.tensor, use.slot);
        }
        return operand;
    }

    /// The first step to reach a gradient writes it, and later ones add to it.
    Operand gradientOperand(TensorIndex tensor, std::int32_t slot) {
        BufferId& gradient = gradients_[tensor];
        if (!gradient.valid()) {
            gradient = weights_.gradientOf(tensor);
        }
        if (!gradient.valid()) {
            gradient = builder_.addTensor(schedule_.entry, tensor);
            builder_[gradient].key = fmt::format("d{}", tensor);
            builder_[gradient].role = Role::BackPropagated;
        }
        const bool isFirst = written_.insert(gradient).second;
        return {Port::InputGradient, slot, gradient, isFirst ? Access::Write : Access::Modify};
    }

    ScheduleBuilder& builder_;
    Schedule& schedule_;
    const FrozenSteps& frozenSteps_;
    const RecomputedOperators& recomputed_;
    TrainingAgenda agenda_;
    const TrainingGraph& training_;
    std::vector<AgendaItem> items_;
    TrainedWeights weights_;
    TensorBuffers values_;  ///< The latest copy of each tensor.
    TensorBuffers gradients_;
    std::set<BufferId> written_;
    std::map<std::pair<AgendaUse::Kind, TensorIndex>, BufferId> notes_;
};

}  // namespace

void addTrainingPasses(ScheduleBuilder& builder, const IdealChoices& choices) {
    TrainingPasses(builder, choices).add();
}

}  // namespace arenascope
