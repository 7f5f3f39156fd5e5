#pragma once

#include "app/document/timeline_scene.h"
#include "app/widgets/drawing.h"

namespace arenascope {

/// Paints a part that no planner places across the whole plot, cut into what it holds.
void paintBand(QPainter& painter, const Theme& theme, const PlotScale& scale, const Band& band);

}  // namespace arenascope
