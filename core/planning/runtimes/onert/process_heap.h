#pragma once

#include "core/ir/training_graph.h"
#include "core/planning/schedule.h"

/// What onert's process has on its heap besides the arenas and the application's buffers.
namespace arenascope::onert {

/// The threads that the processor runs at once. Eigen starts as many, whatever NUM_THREADS says.
std::int32_t threadsOf(const PlanOptions& options);

void countInferenceHeap(Schedule& schedule);
void countTrainingHeap(Schedule& schedule, const TrainingGraph& training);

}  // namespace arenascope::onert
