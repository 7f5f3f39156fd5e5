#pragma once

#include "core/ir/operands.h"
#include "core/ir/training_graph.h"
#include "core/planning/runtimes/schedule_builder.h"

/// The parts of scheduleOnert.
namespace arenascope::onert {

void addInference(ScheduleBuilder& builder);
void addTraining(ScheduleBuilder& builder);

/// What onert's loader and kernels do not take, in any mode.
void addRefusals(Schedule& schedule);
void addTrainingRefusals(Schedule& schedule, const TrainingGraph& training);

/// Waste, and faults that the offsets do not show. The steps must be complete.
void addTrainingFindings(Schedule& schedule, const TrainingGraph& training);

/// A heap block that a kernel holds for the model's whole lifetime.
struct KernelBlock {
    const char* purpose;
    Bytes size;
    bool isArgmax = false;  ///< Forward writes it for backward; the others serve the backward alone.
};

std::vector<KernelBlock> backwardBlocksOf(const Operands& operands, std::int32_t threads);

/// Adds to the part `kernel-scratch`, which lies outside the arenas.
void countKernelScratch(Schedule& schedule, OutsidePart::Entry block, bool exact = true);

}  // namespace arenascope::onert
