#pragma once

#include "core/ir/what_if/what_if.h"

namespace arenascope::what_if {

/// The output channels of each layer whose width the changes alter. Layers whose results are added or
/// multiplied together change together. A layer keeps its width if that decides the shape of the model's
/// output, or if an operator that we cannot adapt reads it.
std::map<OperatorIndex, std::int32_t> chooseChannels(const Graph& graph, const WhatIfOptions& changes);

}  // namespace arenascope::what_if
