#pragma once

#include "core/rewrite/tile/workbench.h"

namespace arenascope::tiling {

/// Makes one small random change to a recipe, more often near `hot`, a layer at which its peak lies. False if
/// the change that it drew does not apply.
bool mutate(Workbench& bench, Recipe& recipe, LayerIndex hot);

}  // namespace arenascope::tiling
