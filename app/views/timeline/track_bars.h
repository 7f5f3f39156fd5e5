#pragma once

#include <QPainter>

#include "app/views/timeline/track_layout.h"
#include "app/widgets/theme.h"

namespace arenascope {

// The rows of the timeline that have no buffers to show.

/// A track that is the same in every step: one bar if it is folded, or else a slice for each thing that it
/// holds.
void paintSteadyTrack(QPainter& painter, const Theme& theme, const TrackRow& row, const DrawnTrack& track);

/// The tracks of a SteadyGroup or a Budget row, end to end.
void paintStackedTracks(QPainter& painter, const Theme& theme, const TrackRow& row,
                        const TimelineScene& scene);

/// The track whose piece of such a row lies at `x`; invalid if there is none.
TrackIndex stackedTrackAt(const TrackRow& row, const TimelineScene& scene, double x);

/// Its arrow, its name, its size and its pin, left of the row.
void paintTrackHeading(QPainter& painter, const Theme& theme, const TrackRow& row, const TimelineScene& scene,
                       bool isFocused);

QRectF pinBoxOf(const TrackRow& row);

}  // namespace arenascope
