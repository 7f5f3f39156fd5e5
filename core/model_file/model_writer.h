#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// Serialises what a Model holds. A loaded file has more in it than that: to change one, patch it.
/// Tensors with the same data share a buffer.
std::string writeNewModel(const Model& model, ModelFormat format);

}  // namespace arenascope
