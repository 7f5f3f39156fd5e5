#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// A converter writes Conv1D as a convolution of an image with one row, between RESHAPEs, and one row cannot
/// be cut. This gives such sequences the shape [1, time, 1, channels], which has the same bytes, and drops
/// the RESHAPEs between their operators. Null if the model, whose shapes have been inferred, has no such
/// layer.
ModelPtr withTimeAsRows(const ModelPtr& model);

}  // namespace arenascope
