#pragma once

#include "core/planning/runtimes/schedule_builder.h"

namespace arenascope::tflm {

/// The offset of a tensor that the runtime places by itself.
constexpr std::int32_t leftToTheRuntime = -1;

/// Rules out an offset that the plan's 32 bits cannot hold.
std::int32_t offlineOffset(const Model& model, Bytes offset);

/// The content of an OfflineMemoryAllocation entry, from offsets as `offlineOffsetsOf` gives them.
std::string encodedOfflinePlan(std::size_t graphs, const std::vector<std::int32_t>& offsets);

/// One offset for each tensor of each subgraph, negative where it is left to the planner. Empty if the model
/// has no offline plan; nothing if it has one of the wrong length, which TFLite Micro refuses.
std::optional<std::vector<std::int32_t>> offlineOffsetsOf(const Model& model);

/// Vela gives its NPU operator a work space with a fixed offset, and plans the graph's other tensors inside
/// it. So such a buffer is taken out of the steps, where it would collide with them. In its place, each of
/// the NPU's steps gets scratch buffers for the parts of it that hold no tensor then. Those are returned.
std::vector<BufferId> setWorkSpacesAside(ScheduleBuilder& builder, const std::vector<BufferId>& workSpaces);

}  // namespace arenascope::tflm
