#pragma once

#include "app/document/timeline_scene.h"
#include "app/views/timeline/timeline_overlay.h"
#include "app/widgets/drawing.h"

namespace arenascope {

/// Paints the visible buffers: solid in the steps that use them, pale where they only wait. A few are drawn
/// as shapes; a crowd is merged and written straight into pixels.
void paintBlocks(QPainter& painter, const Theme& theme, const PlotScale& scale, const TimelineScene& scene,
                 const BlockTree& tree, const TimelineOverlay& overlay);

/// One buffer in `region`, which need not be its own place: the lifetime view gives it a row.
void paintLifetime(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan,
                   const DrawnBlock& block);

}  // namespace arenascope
