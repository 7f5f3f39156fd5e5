#pragma once

#include "core/planning/runtimes/onert_micro/heap.h"
#include "core/planning/runtimes/onert_micro/run_layout.h"

namespace arenascope::onert_micro {

/// A training step in its steady state: a pass for the first sample, one that repeats for the later samples,
/// and one that updates the weights.
void addTraining(ScheduleBuilder& builder, Heap& heap, RunLayout& layout);

}  // namespace arenascope::onert_micro
