#pragma once

#include "core/execution/execution.h"

namespace arenascope {

/// Refuses a name that promises another format than the model's own or a C array.
void requireModelName(const Model& model, const Path& file);

/// The model as a file of this name should hold it. A C array guards the overlaps of its offline plan.
std::string modelFileFor(const Path& file, const ModelPtr& model);

/// The same for the model with the execution's weights. Refuses those of a plan with a memory fault.
std::string trainedModelFor(const Path& file, Execution& execution);

}  // namespace arenascope
