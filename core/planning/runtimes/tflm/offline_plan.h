#pragma once

#include "core/planning/schedule.h"

namespace arenascope::tflm {

/// Two words that TFLite Micro ignores, and the number of offsets that follow.
constexpr std::size_t offlineHeaderWords = 3;

/// One offset for each tensor of each subgraph, negative where it is left to the planner. Empty if the model
/// has no offline plan, or one that TFLite Micro would refuse, which is then a finding.
std::vector<std::int32_t> readOfflinePlan(Schedule& schedule);

/// Vela gives its NPU operator a work space with a fixed offset, and plans the graph's other tensors inside
/// it. So such a buffer is taken out of the steps: it sets the arena's size, but collides with nothing.
void setWorkSpacesAside(Schedule& schedule, const std::vector<BufferId>& workSpaces);

}  // namespace arenascope::tflm
