#pragma once

#include "app/views/graph/graph_scene.h"

namespace arenascope {

/// Breaks a graph that was laid out from left to right into rows, as a text is broken into lines, so that it
/// fills a wide pane. The edges that cross a break run back between the rows.
void wrapIntoRows(GraphScene& scene);

}  // namespace arenascope
