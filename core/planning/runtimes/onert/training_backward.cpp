#include "core/planning/runtimes/onert/training_layout.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope::onert {
namespace {

/// Adds the backward steps of one operator, and tells each arena what they define and use.
class OperatorBackward {
public:
    OperatorBackward(TrainingLayout& layout, TensorBuffers& backProps, const BackwardOperator& backward)
        : layout_(layout),
          builder_(layout.builder),
          training_(layout.training),
          backProps_(backProps),
          backward_(backward),
          op_(training_.graph.operators[backward.op]) {
        step_ = isLoss() ? layout.lossStep(Phase::Backward)
                         : Step{Phase::Backward, layout.schedule.entry, backward.op, op_.typeName()};
        accumulation_ = {Phase::Accumulate, step_.graph, step_.op, step_.type};
        for (CountedArena* arena : {&layout.activations, &layout.backprop, &layout.gradient,
                                    &layout.disposable, &layout.layerScope}) {
            arena->counting.turns.push_back({.step = layout.schedule.steps.nextIndex()});
        }
    }

    void add() && {
        addGradients();
        if (!isLoss()) {
            addKernelReads(step_, layout_.schedule.steps[layout_.call.steps[backward_.op].first],
                           *layout_.schedule.model);
        }
        const StepIndex index = builder_.addStep(std::move(step_));
        for (const BufferId claimed : layout_.backprop.currentTurn().defines) {
            builder_.keepAlive(claimed, index);
        }
        keepValues(index);
        addKernelScratch(index);
        if (!accumulation_.operands.empty()) {
            builder_.addStep(std::move(accumulation_));
        }
        if (training_.trained.contains(backward_.op)) {
            builder_.addStep(updateStep(layout_.schedule, backward_.op, updates_, TrainedPart::All));
        }
    }

private:
    [[nodiscard]] bool isLoss() const { return backward_.op == training_.lossOperator; }

    /// A buffer with the key, name and tensor of `value`, which is claimed when this operator's backward
    /// starts.
    BufferId addGradientOf(BufferId value, Role role, CountedArena& arena) {
        const Buffer& model = builder_[value];
        const BufferId id = builder_.addBuffer({.key = model.key,
                                                .name = model.name,
                                                .role = role,
                                                .size = model.size,
                                                .graph = model.graph,
                                                .tensor = model.tensor});
        arena.currentTurn().defines.push_back(id);
        return layout_.put(id, arena);
    }

    void addGradients() {
        layout_.backprop.currentTurn().uses = distinctBuffers(op_.outputs, backProps_);
        addOutputGradients(step_, op_, backProps_);
        for (const std::size_t slot : backward_.gradients) {
            const BufferId weight = layout_.constants[layout_.lowered.operators[backward_.op].inputs[slot]];
            if (weight.valid()) {
                addWeightGradient(weight, static_cast<std::int32_t>(slot));
            } else {
                addBackProp(op_.inputs[slot], static_cast<std::int32_t>(slot));
            }
        }
    }

    void addWeightGradient(BufferId weight, std::int32_t slot) {
        WeightUpdate& update = updates_[slot];
        update = {weight, addGradientOf(weight, Role::Gradient, layout_.gradient)};
        layout_.gradient.currentTurn().uses.push_back(update.gradient);
        step_.operands.push_back({Port::InputGradient, slot, update.gradient, Access::Write});
        if (auto& mirror = layout_.schedule.arenas[layout_.optimizerState].mirror) {
            const auto moments = addMoments(builder_, builder_[weight]);
            for (std::int32_t copy = 0; const BufferId moment : moments) {
                builder_[moment].arena = layout_.optimizerState;
                mirror->images.push_back({moment, weight, copy++});
            }
            update.firstMoment = moments[0];
            update.secondMoment = moments[1];
        }
    }

    /// Where several operators write one gradient, each writes a disposable tensor that is then added on.
    void addBackProp(TensorIndex tensor, std::int32_t slot) {
        const bool isFirst = !backProps_[tensor].valid();
        if (isFirst) {
            backProps_[tensor] =
                addGradientOf(layout_.values[tensor], Role::BackPropagated, layout_.backprop);
        }
        if (tensor == training_.target) {
            return;  // It has a block, but nothing writes it.
        }
        const auto [entry, isNew] = written_.try_emplace(tensor, backProps_[tensor]);
        BufferId& written = entry->second;
        if (isNew && training_.gradients[tensor].definitions.size() > 1) {
            written = addGradientOf(layout_.values[tensor], Role::BackPropagated, layout_.disposable);
            layout_.disposable.currentTurn().uses.push_back(written);
            builder_[written].key = fmt::format("op{}.t{}", backward_.op, tensor);
            builder_[written].rule =
                "Several operators write this gradient, so each has a private copy first.";
            accumulation_.operands.push_back({Port::Input, slot, written});
            accumulation_.operands.push_back(
                {Port::Output, slot, backProps_[tensor], isFirst ? Access::Write : Access::Modify});
        }
        step_.operands.push_back(
            {Port::InputGradient, slot, written, isNew ? Access::Write : Access::Modify});
    }

    /// The operator's type decides which forward values onert keeps, even if the backward never reads them.
    void keepValues(StepIndex step) {
        std::vector<TensorIndex> kept(backward_.keptInputs.size());
        std::ranges::transform(backward_.keptInputs, kept.begin(),
                               [&](std::size_t slot) { return op_.inputs[slot]; });
        if (backward_.keepsOutput) {
            kept.insert(kept.end(), op_.outputs.begin(), op_.outputs.end());
        }
        layout_.activations.currentTurn().uses = distinctBuffers(kept, layout_.values);
        for (const BufferId value : layout_.activations.currentTurn().uses) {
            builder_.keepAlive(value, step);
            if (std::ranges::count(layout_.schedule.steps[step].operands, value, &Operand::buffer) == 0) {
                builder_[value].rule = fmt::format(
                    "onert keeps it for the backward of every {}, although this one does not read it.",
                    op_.typeName());
            }
        }
    }

    void addKernelScratch(StepIndex step) {
        const bool planned = layout_.schedule.options.training.layerScope;
        Turn& turn = layout_.layerScope.currentTurn();
        turn.uses.push_back(layout_.schedule.steps[step].bufferAt(Port::Argmax));
        Bytes total;
        for (std::size_t number = 0; const KernelBlock& block : layout_.blocksOf(backward_.op)) {
            total += block.size;
            if (planned && !block.isArgmax) {
                const BufferId id = layout_.addKernelBlock(backward_.op, number, block);
                turn.defines.push_back(id);
                turn.uses.push_back(id);
                builder_.useAsScratch(step, id);
            }
            ++number;
        }
        if (!planned && total > 0_B) {
            countKernelScratch(layout_.schedule, {training_.label({backward_.op}), total},
                               op_.code != OpCode::DEPTHWISE_CONV_2D);
        }
    }

    TrainingLayout& layout_;
    ScheduleBuilder& builder_;
    const TrainingGraph& training_;
    TensorBuffers& backProps_;
    const BackwardOperator& backward_;
    const Operator& op_;

    Step step_;
    Step accumulation_;
    std::map<std::int32_t, WeightUpdate> updates_;
    std::map<TensorIndex, BufferId> written_;  ///< Where this operator puts each input's gradient.
};

}  // namespace

void addTrainingBackward(TrainingLayout& layout) {
    TensorBuffers backProps(layout.values.size());
    for (const BackwardOperator& backward : layout.training.backward) {
        OperatorBackward(layout, backProps, backward).add();
    }
    layout.schedule.routines[layout.call.routine].steps.past = layout.schedule.steps.nextIndex();
}

}  // namespace arenascope::onert
