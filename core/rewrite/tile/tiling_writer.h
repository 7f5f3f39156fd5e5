#pragma once

#include "core/rewrite/tile/tiling_search.h"
#include "core/rewrite/tile/workbench.h"

namespace arenascope::tiling {

/// The model that a tiling describes. Nothing if it would have to renumber a compressed constant, which the
/// file's metadata names by its index.
std::optional<TiledModel> rewritten(Workbench& bench, const Tiling& tiling);

}  // namespace arenascope::tiling
