#pragma once

#include "core/ir/model.h"

namespace arenascope {

/// How often the body of a WHILE runs, if it counts from one constant up to another in constant steps, as the
/// loops of tiling do. Nothing for any other loop.
std::optional<std::int64_t> countedRounds(const Model& model, GraphIndex graph, const Operator& loop);

}  // namespace arenascope
