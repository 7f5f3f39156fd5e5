#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// Whether the operator has state or calls a subgraph. An unknown operator is assumed to.
bool hasSideEffects(const Graph& graph, const Operator& op);

}  // namespace arenascope
