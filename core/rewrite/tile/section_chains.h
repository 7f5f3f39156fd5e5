#pragma once

#include "core/rewrite/tile/workbench.h"

namespace arenascope::tiling {

/// A recipe with what it would cost if it packed perfectly.
struct Draft {
    Recipe recipe;
    GraphCost cost;
    std::int64_t leastHead = 0;
};

/// Recipes to start from. It measures many sections on their own, with evenly growing strips and the same
/// choices for all their layers. Then, for each cap on the peak, the chain of sections with the least tail is
/// a shortest path. `goesOn` is asked now and then, and ends the measuring when it gives false.
std::vector<Draft> draftsFrom(Workbench& bench, const Recipe& plain, std::int64_t mostExtraMultiplyAdds,
                              const std::function<bool()>& goesOn);

}  // namespace arenascope::tiling
