#pragma once

#include "core/planning/runtimes/onert/lowered_graph.h"
#include "core/planning/runtimes/onert/onert.h"
#include "core/planning/runtimes/onert/use_counting.h"

namespace arenascope::onert {

/// An arena, with the use counts from which its claims and releases are worked out.
struct CountedArena {
    ArenaIndex index;
    UseCounting counting;

    Turn& currentTurn() { return counting.turns.back(); }
};

/// The state of an unfinished training schedule. The forward half fills it and the backward half reads it.
struct TrainingLayout {
    explicit TrainingLayout(ScheduleBuilder& scheduleBuilder);

    /// Rounds the buffer's size up, and adds it to the arena's use counts.
    BufferId put(BufferId buffer, CountedArena& arena);

    [[nodiscard]] std::vector<KernelBlock> blocksOf(OperatorIndex op) const;

    /// Without --layer-scope, the buffer is in no arena.
    BufferId addKernelBlock(OperatorIndex op, std::size_t number, const KernelBlock& block);

    /// The step's inputs are the prediction and the target.
    [[nodiscard]] Step lossStep(Phase phase) const;

    /// Turns the use counts into claims and releases. Call it after the last step is added.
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
    TensorBuffers values;  ///< Indexed as in the training graph, which includes the target and the loss.
    IndexedVector<OperandIndex, BufferId> constants;
};

/// The forward steps and the loss.
void addTrainingForward(TrainingLayout& layout);

/// For each operator of the backward pass: its backward, the adding of its disposable tensors, its update.
void addTrainingBackward(TrainingLayout& layout);

}  // namespace arenascope::onert
