#pragma once

#include "core/ir/model.h"
#include "core/model_file/manifest.h"

namespace arenascope {

/// One model whose main graph calls the members in turn. Its tensors are the package's inputs and outputs,
/// and the edges.
Model joinedPackage(const Manifest& manifest, const std::vector<ModelPtr>& members);

}  // namespace arenascope
