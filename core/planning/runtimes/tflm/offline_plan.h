#pragma once

#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope::tflm {

/// Two words that TFLite Micro ignores, and the number of offsets that follow.
constexpr std::size_t offlineHeaderWords = 3;

/// One offset for each tensor of each subgraph, negative where it is left to the planner. Empty if the model
/// has no offline plan; nothing if it has one of the wrong length, which TFLite Micro refuses.
std::optional<std::vector<std::int32_t>> offlineOffsetsOf(const Model& model);

/// Vela gives its NPU operator a work space with a fixed offset, and plans the graph's other tensors inside
/// it. So such a buffer is taken out of the steps, where it would collide with them. In its place, each of
/// the NPU's steps gets scratch buffers for the parts of it that hold no tensor then. Those are returned.
std::vector<BufferId> setWorkSpacesAside(ScheduleBuilder& builder, const std::vector<BufferId>& workSpaces);

}  // namespace arenascope::tflm
