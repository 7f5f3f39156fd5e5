#pragma once

#include "app/document/timeline_scene.h"
#include "app/views/timeline/timeline_overlay.h"

namespace arenascope {

// The geometry of dragging on the timeline. The checker, not this, judges the plan that results.

/// `wanted`, aligned; or an offset within `reach` of it at which the buffer touches the floor or a neighbour.
Bytes snappedOffset(const TimelineScene& scene, BufferId buffer, Bytes wanted, Bytes reach);

/// The nearest offset above or below the buffer's own at which it touches the floor or a neighbour.
Bytes nextRestingOffset(const TimelineScene& scene, BufferId buffer, bool upwards);

/// The buffer at `offset`, and where it would run into others.
std::vector<Mark> moveMarks(const TimelineScene& scene, BufferId buffer, Bytes offset);

/// The whole steps and the bytes between two points, labelled with both counts.
Mark measureMark(const TimelineScene& scene, TrackIndex track, const PlotScale& scale, QPointF from,
                 QPointF to);

}  // namespace arenascope
