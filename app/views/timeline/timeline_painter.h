#pragma once
#include "app/views/timeline/track_layout.h"

namespace arenascope {

/// The one painter of the arena timeline, for the window, PNG, SVG and PDF. Its time grows with what is
/// visible.
void paintTimeline(QPainter& painter, const Theme& theme, const TimelineLayout& layout,
                   const TimelineScene& scene, Interval time, const TimelineOverlay& overlay = {});

}  // namespace arenascope
