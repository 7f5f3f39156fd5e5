#pragma once

#include <optional>

#include "core/ir/model.h"

namespace arenascope {

/// The metadata entry in which TFLite Micro finds fixed offsets.
constexpr const char* offlinePlanName = "OfflineMemoryAllocation";

/// The offset of a tensor that the runtime places by itself.
constexpr std::int32_t leftToTheRuntime = -1;

/// One offset for each tensor of each subgraph, one subgraph after another. Empty if the model has no offline
/// plan; nothing if it has one of the wrong length, which TFLite Micro refuses.
std::optional<std::vector<std::int32_t>> offlineOffsetsOf(const Model& model);

/// The entry's content for such offsets.
std::string encodedOfflinePlan(std::size_t graphs, const std::vector<std::int32_t>& offsets);

}  // namespace arenascope
