#pragma once

#include "core/ir/model.h"
#include "core/ir/training_settings.h"

namespace arenascope {

/// Makes an int8 network trainable from the first listed layer on. The operators from there to the end
/// compute in float32, with their weights dequantised under the same indexes, and DEQUANTIZEs come before
/// them. The outputs become floats. Null if that layer is not int8.
ModelPtr withFloatHead(const Model& model, GraphIndex entry, const TrainableOps& listed);

}  // namespace arenascope
