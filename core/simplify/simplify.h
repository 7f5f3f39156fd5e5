#pragma once

#include "core/ir/model.h"

namespace arenascope {

struct Simplified {
    ModelPtr model;                    ///< The original itself if there was nothing to do.
    std::vector<std::string> changes;  ///< "Removed 2 TRANSPOSEs."
};

/// The same network with fewer or more common operators: composites are inlined, operators on constants are
/// folded, TRANSPOSEs that undo each other go, and upsampling by TILE becomes a resize.
/// Unless `fixesShapes`, the model can still be given inputs of other shapes.
Simplified simplified(const ModelPtr& model, bool fixesShapes);

}  // namespace arenascope
