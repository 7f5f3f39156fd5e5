#pragma once

#include "core/planning/runtimes/onert_micro/lists.h"
#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope::onert_micro {

/// The runtime's lists, and the steps and buffers that the schedule has for them.
struct RunLayout {
    std::optional<TrainedRange> range;  ///< Nothing for inference.
    IndexedVector<GraphIndex, IndexedVector<OperatorIndex, bool>> inPlace;
    IndexedVector<GraphIndex, SlotLists> forwardLists;
    IndexedVector<RoutineIndex, GraphCall> calls;
    std::map<RoutineIndex, TensorBuffers> gradients;              ///< Of each pass that takes a sample.
    IndexedVector<TensorIndex, std::array<BufferId, 2>> moments;  ///< Invalid but under Adam.
};

}  // namespace arenascope::onert_micro
