#pragma once

#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope::tflm {

/// Vela gives its NPU operator a work space with a fixed offset, and plans the graph's other tensors inside
/// it. So such a buffer is taken out of the steps, where it would collide with them. In its place, each of
/// the NPU's steps gets scratch buffers for the parts of it that hold no tensor then. Those are returned.
std::vector<BufferId> setWorkSpacesAside(ScheduleBuilder& builder, const std::vector<BufferId>& workSpaces);

}  // namespace arenascope::tflm
