#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The first tensor whose name the file leaves out altogether, which Tensor::name cannot tell from an empty
/// one.
std::optional<std::pair<GraphIndex, TensorIndex>> firstUnnamedTensor(const Model& model);

}  // namespace arenascope
