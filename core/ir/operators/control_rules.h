#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// The inputs of a control flow operator that it hands to its subgraphs.
std::span<const TensorIndex> argumentsOf(const Operator& op);

/// Checks the counts and types of what a control flow operator of `caller` passes to its subgraphs and takes
/// back from them. The operator has passed its rule's `checkTypes`.
void checkChildren(const Model& model, const Graph& caller, const Operator& op);

}  // namespace arenascope
