#pragma once

#include "core/rewrite/tile/loops/loop_section.h"

namespace arenascope::tiling {

/// The model with a WHILE in the place of the section, and without an offline plan. The body is its last
/// graph.
ModelPtr modelWithLoop(const Network& network, const LoopSection& section);

}  // namespace arenascope::tiling
