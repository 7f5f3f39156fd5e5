#pragma once

#include "core/ir/what_if/what_if.h"

namespace arenascope::what_if {

/// Changes the resolution and the channels. It goes through the operators in order and adapts what the
/// converter had fixed: weights, global pools, and the sizes that reshapes and resizes ask for.
void resizeLayers(Model& model, GraphIndex entry, const WhatIfOptions& changes);

}  // namespace arenascope::what_if
