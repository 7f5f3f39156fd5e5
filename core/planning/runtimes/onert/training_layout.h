#pragma once

#include "core/planning/runtimes/onert/lowered_graph.h"
#include "core/planning/runtimes/onert/onert.h"
#include "core/planning/runtimes/onert/use_counting.h"

namespace arenascope::onert {

/// An arena, and the counting that will give its events.
struct CountedArena {
    ArenaIndex index;
    UseCounting counting;

    Turn& currentTurn() { return counting.turns.back(); }
};

/// A training schedule in the making: what its forward half leaves for its backward half.
struct TrainingLayout {
    explicit TrainingLayout(ScheduleBuilder& scheduleBuilder);

    /// Rounds the buffer's size up, and hands it to the arena's counting.
    BufferId put(BufferId buffer, CountedArena& arena);

    [[nodiscard]] std::vector<KernelBlock> blocksOf(OperatorIndex op) const;

    /// It lies in no arena without --layer-scope.
    BufferId addKernelBlock(OperatorIndex op, std::size_t number, const KernelBlock& block);

    /// With the prediction and the target as its inputs.
    [[nodiscard]] Step lossStep(Phase phase) const;

    /// Turns the countings into events, once all steps are there.
    void closeArenas();

    ScheduleBuilder& builder;
    Schedule& schedule;
    TrainingGraph training;
    LoweredGraph lowered;

    CountedArena activations;
    CountedArena trainable;
    ArenaIndex optimizerState;
    CountedArena backprop;
    CountedArena gradient;
    CountedArena disposable;
    CountedArena layerScope;

    GraphCall call;
    TensorBuffers values;  ///< Of the training graph, so with the target and the loss.
    IndexedVector<OperandIndex, BufferId> constants;
};

/// The forward steps and the loss.
void addTrainingForward(TrainingLayout& layout);

/// For each operator of the backward pass: its backward, the adding of its disposable tensors, its update.
void addTrainingBackward(TrainingLayout& layout);

}  // namespace arenascope::onert
