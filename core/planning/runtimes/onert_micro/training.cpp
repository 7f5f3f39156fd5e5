#include "core/planning/runtimes/onert_micro/training.h"

#include <utility>

#include "core/ir/training_graph.h"
#include "core/planning/runtimes/onert_micro/backward.h"
#include "core/planning/runtimes/onert_micro/kernels.h"
#include "core/planning/runtimes/training_steps.h"

namespace arenascope::onert_micro {
namespace {

TrainingFormulas formulasFor(const Schedule& schedule, const Tensor& prediction) {
    const auto batch = static_cast<float>(schedule.options.shapes.batch.value_or(1));
    const Loss loss = schedule.options.training.loss.value_or(Loss::MeanSquaredError);
    const Optimizer optimizer = schedule.options.training.optimizer.value_or(Optimizer::Sgd);
    // The whole output is one sample to onert-micro, however many rows it has.
    const float rowScale = loss == Loss::MeanSquaredError ? 1 / samplesIn(prediction) : 1;
    return {.loss = loss,
            .probabilityFloor = 1e-31F,
            .floorIsAdded = true,
            .lossScale = rowScale / batch,
            .gradientScale = rowScale,
            .optimizer = optimizer,
            .updateScale = optimizer == Optimizer::Sgd ? 1 / batch : 1,
            .epsilonInsideRoot = true,
            .defaultBeta2 = 0.9F};
}

class TrainingBuilder {
public:
    TrainingBuilder(ScheduleBuilder& builder, Heap& heap, RunLayout& layout)
        : builder_(builder),
          schedule_(builder.schedule()),
          graph_(schedule_.model->graphs[schedule_.entry]),
          heap_(heap),
          layout_(layout),
          range_(layout.range.emplace(graph_, schedule_.options)),
          forward_(builder, heap, layout),
          weights_(graph_.tensors.size()) {}

    void build() {
        const Tensor& prediction = graph_.tensors[graph_.outputs.front()];
        schedule_.training = formulasFor(schedule_, prediction);
        schedule_.lists[Phase::Backward] = backwardLists(graph_, range_);
        target_ = builder_.addBuffer({.key = "y_true",
                                      .name = "target",
                                      .role = Role::Target,
                                      .storage = Storage::Caller,
                                      .size = prediction.size(),
                                      .graph = schedule_.entry});
        addWeights();
        addSample(true);
        if (const std::int32_t later = schedule_.options.shapes.batch.value_or(1) - 1; later > 0) {
            schedule_.routines[addSample(false)].repeats = later;
        }
        addUpdates();
        builder_.countOutside(Storage::Caller, "target", "The application holds one sample's target.");
        schedule_.outside.push_back({.name = "model",
                                     .bytes = schedule_.model->fileBytes(),
                                     .why = "onert-micro updates the weights inside the model's own bytes, "
                                            "so the whole file lies in RAM."});
        addTrainingRefusals(schedule_, range_);
    }

private:
    [[nodiscard]] IndexRange<OperatorIndex> inRange() const {
        return {range_.first, graph_.operators.nextIndex()};
    }

    [[nodiscard]] std::vector<std::size_t> updatedSlots(OperatorIndex op) const {
        const auto part = range_.partOf(graph_, op);
        return part ? trainedSlots(graph_, graph_.operators[op], *part, BackwardRules::WholeRange)
                    : std::vector<std::size_t>();
    }

    void addWeights() {
        for (const OperatorIndex op : inRange()) {
            for (const std::size_t slot : updatedSlots(op)) {
                const TensorIndex tensor = graph_.operators[op].inputs[slot];
                if (!weights_[tensor].valid()) {
                    weights_[tensor] = builder_.addTensor(schedule_.entry, tensor);
                }
            }
        }
    }

    void bindWeights(const GraphCall& call) {
        for (const OperatorIndex op : graph_.operators.indexes()) {
            for (std::int32_t slot = 0; const TensorIndex input : graph_.operators[op].inputs) {
                if (input.valid() && weights_[input].valid()) {
                    builder_.addOperand(call.steps[op].first, {Port::Input, slot, weights_[input]});
                }
                ++slot;
            }
        }
    }

    /// Whatever gradient is left after the backward lists is taken for a weight's. Those of the first sample
    /// become the accumulators.
    RoutineIndex addSample(bool isFirst) {
        const GraphCall call = forward_.addPass();
        bindWeights(call);
        schedule_.routines[call.routine].target = target_;
        BackwardRunner backward(builder_, heap_, range_, forward_, call);
        const TensorBuffers left = backward.run(target_);
        layout_.gradients[call.routine] = backward.gradients();
        if (isFirst) {
            backward.addFindings();
            accumulators_ = left;
        } else {
            accumulate(left);
        }
        for (const BufferId leftOver : call.buffers) {
            heap_.release(leftOver, builder_.lastStep());
        }
        schedule_.routines[call.routine].steps.past = schedule_.steps.nextIndex();
        return call.routine;
    }

    void accumulate(const TensorBuffers& gradients) {
        Step step{.phase = Phase::Accumulate, .graph = schedule_.entry, .type = "ACCUMULATE"};
        for (std::int32_t slot = 0; const TensorIndex tensor : gradients.indexes()) {
            if (gradients[tensor].valid() && weights_[tensor].valid()) {
                step.operands.push_back({Port::Input, slot, gradients[tensor]});
                step.operands.push_back({Port::Output, slot++, accumulators_[tensor], Access::Modify});
            }
        }
        const StepIndex index = builder_.addStep(std::move(step));
        for (const BufferId gradient : gradients) {
            heap_.release(gradient, index);
        }
    }

    /// Adam's moments stay from the first step of training on, so they are at the bottom of the steady heap.
    IndexedVector<TensorIndex, std::array<BufferId, 2>> addAllMoments() {
        IndexedVector<TensorIndex, std::array<BufferId, 2>> moments(accumulators_.size());
        auto& events = schedule_.arenas.front().events;
        const std::ptrdiff_t earlier = std::ssize(events);
        for (const TensorIndex tensor : accumulators_.indexes()) {
            if (accumulators_[tensor].valid() && schedule_.training->optimizer == Optimizer::Adam) {
                moments[tensor] = addMoments(builder_, builder_[accumulators_[tensor]]);
                for (const BufferId moment : moments[tensor]) {
                    heap_.allocate(moment, StepIndex(-1));
                }
            }
        }
        std::ranges::rotate(events, events.begin() + earlier);
        return moments;
    }

    void addUpdates() {
        const auto& moments = layout_.moments = addAllMoments();
        const StepIndex first = schedule_.steps.nextIndex();
        TensorBuffers pending = accumulators_;
        for (const OperatorIndex op : inRange()) {
            std::map<std::int32_t, WeightUpdate> updates;
            for (const std::size_t slot : updatedSlots(op)) {
                const TensorIndex tensor = graph_.operators[op].inputs[slot];
                if (const BufferId sum = std::exchange(pending[tensor], {}); sum.valid()) {
                    updates[static_cast<std::int32_t>(slot)] = {weights_[tensor], sum, moments[tensor][0],
                                                                moments[tensor][1]};
                }
            }
            if (!updates.empty()) {
                builder_.addStep(updateStep(schedule_, op, updates, rowsTrained(graph_, range_, op)));
            }
        }
        for (const BufferId accumulator : accumulators_) {
            if (accumulator.valid()) {
                builder_[accumulator].rule =
                    "The first sample's gradient is kept, and those of the later samples are added to it.";
                heap_.release(accumulator, builder_.lastStep());
            }
        }
        if (first < schedule_.steps.nextIndex()) {
            schedule_.passes.push_back(schedule_.routines.add(
                {.graph = schedule_.entry, .steps = {first, schedule_.steps.nextIndex()}}));
        }
    }

    ScheduleBuilder& builder_;
    Schedule& schedule_;
    const Graph& graph_;
    Heap& heap_;
    RunLayout& layout_;
    const TrainedRange& range_;
    ForwardRunner forward_;
    BufferId target_;
    TensorBuffers weights_;
    TensorBuffers accumulators_;
};

}  // namespace

void addTraining(ScheduleBuilder& builder, Heap& heap, RunLayout& layout) {
    const Schedule& schedule = builder.schedule();
    const Model& model = *schedule.model;
    requireTrainingOutput(model, schedule.entry);
    // TrainedRange relies on the checks that this makes.
    listedOperators(model, schedule.entry, schedule.options.training.trainLayers.value_or(0),
                    schedule.options.training.trainableOps);
    TrainingBuilder(builder, heap, layout).build();
}

}  // namespace arenascope::onert_micro
