#pragma once

#include "core/ir/tile_names.h"
#include "core/planning/plan.h"

// Names for people. A buffer's key identifies it in files and flags; its label says what the model's author
// would call it.
namespace arenascope {

/// The layer in a tensor's name, or for a strip of a tiled model "rows 8 to 15 of conv2".
std::string tensorCaption(std::string_view tensorName);

/// From the plan's LabelTable.
std::string bufferLabel(const Plan& plan, BufferId buffer);

/// "32×32×16", without a batch of one. Empty if the buffer holds no tensor, or one whose shape only a run
/// knows.
std::string bufferShape(const Plan& plan, BufferId buffer);

/// The steps that hold as many live bytes as the peak, rising.
std::vector<StepIndex> stepsAtPeak(const Plan& plan);

/// "row 3" or "rows 3–5".
std::string rowsText(Range rows);

/// The rows that a window holds. Empty for any other buffer, and for a window that holds its whole tensor.
std::string windowText(const Plan& plan, BufferId id);

/// Invalid if the plan has no buffer with that key, or else that name or label.
BufferId bufferNamed(const Plan& plan, std::string_view name);

}  // namespace arenascope
