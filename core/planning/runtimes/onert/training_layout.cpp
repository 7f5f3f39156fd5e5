#include "core/planning/runtimes/onert/training_layout.h"

#include "core/planning/options/option_changes.h"
#include "core/planning/runtimes/onert/process_heap.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope::onert {

TrainingLayout::TrainingLayout(ScheduleBuilder& scheduleBuilder)
    : builder(scheduleBuilder),
      schedule(builder.schedule()),
      training(trainingGraphOf(schedule)),
      lowered(schedule.model->graphs[schedule.entry], Mode::Training),
      activations{schedule.arenas.add({.name = "activations"})},
      trainable{schedule.arenas.add({.name = "trainable"})},
      optimizerState(schedule.arenas.add({.name = "optimizer-state"})),
      backprop{schedule.arenas.add({.name = "backprop"})},
      gradient{schedule.arenas.add({.name = "gradient"})},
      disposable{schedule.arenas.add({.name = "disposable"})},
      layerScope{schedule.arenas.add({.name = "layer-scope"})},
      constants(lowered.operands.size()) {
    if (schedule.options.training.optimizer == Optimizer::Adam) {
        schedule.arenas[optimizerState].mirror = {.source = trainable.index, .copies = 2};
    }
}

BufferId TrainingLayout::put(BufferId id, CountedArena& arena) {
    Buffer& buffer = builder[id];
    buffer.arena = arena.index;
    buffer.alignment = schedule.options.runtime.alignment.value_or(*fixedAlignmentOf(schedule.options));
    buffer.size = alignUp(buffer.size, buffer.alignment);
    arena.counting.buffers.push_back(id);
    return id;
}

std::vector<KernelBlock> TrainingLayout::blocksOf(OperatorIndex op) const {
    return backwardBlocksOf(operandsOf(training.graph, training.graph.operators[op]),
                            threadsOf(schedule.options));
}

BufferId TrainingLayout::addKernelBlock(OperatorIndex op, std::size_t number, const KernelBlock& block) {
    const BufferId id = builder.addBuffer({.key = fmt::format("op{}.s{}", op, number),
                                           .name = block.purpose,
                                           .role = Role::Scratch,
                                           .size = block.size,
                                           .graph = schedule.entry});
    return schedule.options.training.layerScope ? put(id, layerScope) : id;
}

Step TrainingLayout::lossStep(Phase phase) const {
    return {.phase = phase,
            .graph = schedule.entry,
            .type = "LOSS",
            .operands = {{Port::Input, 0, values[training.prediction]},
                         {Port::Input, 1, values[training.target]}}};
}

void TrainingLayout::closeArenas() {
    for (const auto& [arena, planner] : {std::pair{&activations, "planNonConstTensors"},
                                         {&trainable, "planTrainableTensors"},
                                         {&backprop, "planBackPropTensors"},
                                         {&gradient, "planGradientTensors"},
                                         {&disposable, "planDisposableBackPropTensors"},
                                         {&layerScope, "planLayerScopeTensors"}}) {
        schedule.arenas[arena->index].counting.planner = planner;
        arena->counting.addEventsTo(schedule.arenas[arena->index]);
        for (const BufferId unused : arena->counting.unused()) {
            builder.keepAlive(unused, builder.lastStep());
        }
    }
}

}  // namespace arenascope::onert
