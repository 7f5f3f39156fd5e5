#include "core/planning/runtimes/ideal/training_passes.h"

#include <algorithm>
#include <set>

#include "core/ir/operator_rules.h"
#include "core/model_file/training_metadata.h"
#include "core/planning/runtimes/ideal/backward_agenda.h"
#include "core/planning/runtimes/ideal/trained_weights.h"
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
    TrainingPasses(ScheduleBuilder& builder, const RecomputedOperators& recomputed)
        : builder_(builder),
          schedule_(builder.schedule()),
          training_(idealTrainingGraph(*schedule_.model, schedule_.options)),
          agenda_(backwardAgenda(training_, recomputed)),
          weights_(builder, training_) {}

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

    /// A weight may change once no later step reads it, even that of a frozen operator that shares it.
    [[nodiscard]] Updates updatesAfterEachItem() const {
        IndexedVector<TensorIndex, std::size_t> lastUse(training_.graph.tensors.size());
        for (std::size_t position = 0; position < agenda_.size(); ++position) {
            for (const TensorIndex input :
                 distinctOperands(training_.graph.operators[agenda_[position].op].inputs)) {
                lastUse[input] = position;
            }
        }
        Updates updates;
        for (const TensorIndex weight : weights_.tensors()) {
            updates[lastUse[weight]].push_back(weight);
        }
        return updates;
    }

    void addSamplePass(std::int32_t repeats, const Updates& updates) {
        const auto buffersOf = [&](GraphIndex graph) {
            TensorBuffers buffers = builder_.addTensors(graph);
            if (graph == schedule_.entry) {
                weights_.bindValues(buffers);
            }
            return buffers;
        };
        GraphCall call = std::move(builder_.addForwardPass({.buffers = buffersOf}).front());
        values_ = std::move(call.buffers);
        gradients_ = TensorBuffers(values_.size());
        addLoss(schedule_.routines[call.routine]);
        for (std::size_t position = 0; position < agenda_.size(); ++position) {
            if (const AgendaItem& item = agenda_[position]; item.backward != nullptr) {
                addBackward(*item.backward);
            } else {
                addRecomputation(item.op);
            }
            if (const auto due = updates.find(position); due != updates.end()) {
                weights_.addUpdates(due->second);
            }
        }
        schedule_.routines[call.routine].steps.past = schedule_.steps.nextIndex();
        schedule_.routines[call.routine].repeats = repeats;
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

    void addBackward(const BackwardOperator& backward) {
        const Operator& op = training_.graph.operators[backward.op];
        Step step{
            .phase = Phase::Backward, .graph = schedule_.entry, .op = backward.op, .type = op.typeName()};
        if (const auto trained = training_.trained.find(backward.op); trained != training_.trained.end()) {
            step.part = trained->second;
        }
        step.operands.push_back({Port::OutputGradient, 0, gradients_[op.outputs.front()], Access::Read});
        for (std::size_t slot = 0; slot < op.inputs.size(); ++slot) {
            const TensorIndex input = op.inputs[slot];
            if (std::ranges::count(backward.keptInputs, slot) > 0 || weights_.gradientOf(input).valid()) {
                step.operands.push_back(
                    {Port::Input, static_cast<std::int32_t>(slot), values_[input], Access::Read});
            }
        }
        if (backward.keepsOutput) {
            step.operands.push_back({Port::Output, 0, values_[op.outputs.front()], Access::Read});
        }
        for (const std::size_t slot : backward.gradients) {
            // Half of a single row is nothing, and such a weight has no gradient.
            const TensorIndex input = op.inputs[slot];
            if (!training_.graph.tensors[input].isConstant() || weights_.gradientOf(input).valid()) {
                step.operands.push_back(gradientOperand(input, static_cast<std::int32_t>(slot)));
            }
        }
        builder_.addStep(std::move(step));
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
    TrainingGraph training_;
    std::vector<AgendaItem> agenda_;
    TrainedWeights weights_;
    TensorBuffers values_;  ///< The latest copy of each tensor.
    TensorBuffers gradients_;
    std::set<BufferId> written_;
};

}  // namespace

void addTrainingPasses(ScheduleBuilder& builder, const RecomputedOperators& recomputed) {
    TrainingPasses(builder, recomputed).add();
}

}  // namespace arenascope
