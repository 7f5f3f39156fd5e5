#pragma once

#include "core/ir/training_values.h"
#include "core/planning/schedule.h"

namespace arenascope {

/// The file of a training schedule's runtime: onert's layout for onert, and onert-micro's for the others.
/// Constants that the layout stores and the checkpoint lacks come from the model.
std::string checkpointBytes(const Schedule& schedule, const Checkpoint& checkpoint);

/// Reads either layout or a device's state, and gives one entry for each weight that the schedule updates,
/// with the sizes that Execution::trainables() has. Moments that the file lacks are zero. Errors do not name
/// the file.
Checkpoint parseCheckpoint(const Schedule& schedule, ConstData file);

/// Whether a checkpoint of either layout holds Adam's moments.
bool holdsMoments(ConstData file);

}  // namespace arenascope
