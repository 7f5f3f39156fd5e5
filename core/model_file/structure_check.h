#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// After this, later code may rely on: every index is in range; shapes are within the limits; a plain
/// constant has exactly its shape's bytes (longer data is cut); each tensor is written once, before it is
/// read; and no subgraph calls itself.
void validateStructure(Model& model);

}  // namespace arenascope
