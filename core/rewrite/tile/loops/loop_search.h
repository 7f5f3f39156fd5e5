#pragma once

#include "core/rewrite/tile/tiling_search.h"

namespace arenascope {

/// Rewrites of a schedule's model that run one section row by row in a WHILE loop, each with its offline
/// plan. The schedule is one without an offline plan. Only the few that look smallest are made.
std::vector<TiledModel> searchLoops(const Schedule& schedule, const TilingRules& rules,
                                    const std::stop_token& stop);

}  // namespace arenascope
