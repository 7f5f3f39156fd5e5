#pragma once

#include "core/execution/execution.h"

namespace arenascope {

/// Refuses a name that promises another format than the model's own or a C array.
void requireTrainedModelName(const Model& model, const Path& file);

/// The model with the execution's weights, as a file of this name should hold it.
std::string trainedModelFor(const Path& file, Execution& execution);

}  // namespace arenascope
