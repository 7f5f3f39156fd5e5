#pragma once

#include "core/rewrite/tile/tiling_search.h"
#include "core/rewrite/tile/workbench.h"

namespace arenascope::tiling {

/// The model that a tiling describes. Nothing if some device's kernels would get it wrong.
std::optional<TiledModel> rewritten(Workbench& bench, const Tiling& tiling);

}  // namespace arenascope::tiling
