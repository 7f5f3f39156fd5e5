#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// A copy of `model` with the given shapes for inputs of `entry`, and all that follow from them, also in
/// called graphs. Checks every operator. Where no input of an operator changed, its outputs must have the
/// file's shapes. Tensors whose shapes only a run can tell are marked dynamic. Errors name the file and the
/// operator.
Model inferShapes(const Model& model, GraphIndex entry, const std::map<TensorIndex, Shape>& inputShapes);

}  // namespace arenascope
