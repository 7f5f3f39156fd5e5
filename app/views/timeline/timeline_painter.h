#pragma once

#include "app/views/timeline/time_axis.h"

namespace arenascope {

/// The one painter of the arena timeline, for the window, PNG, SVG and PDF. Its time grows with what is
/// visible.
void paintTimeline(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                   const TimelineScene& scene, const Region& viewport, const TimelineOverlay& overlay = {});

}  // namespace arenascope
