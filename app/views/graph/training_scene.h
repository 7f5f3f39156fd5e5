#pragma once

#include "app/views/graph/graph_scene.h"

namespace arenascope {

/// The passes of a training plan, laid out. Each operator has a column, and the kept tensors run down between
/// the rows:
///
///     conv1  ->  pool1  ->  dense1  ->
///       |          |          |          loss
///     ∂conv1 <- ∂pool1 <- ∂dense1  <-
///       |                     |
///      Adam                  Adam
GraphScene trainingSceneOf(PlanPtr plan);

}  // namespace arenascope
