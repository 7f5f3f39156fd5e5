#pragma once

#include <QRectF>
#include <optional>
#include <vector>

#include "app/views/timeline/time_axis.h"

namespace arenascope {

/// What the user has done to one track.
struct TrackState {
    std::optional<bool> open;
    std::optional<double> height;       ///< While it is open.
    bool pinned = false;                ///< It stays at the top while the others scroll.
    std::optional<Interval> addresses;  ///< If it is zoomed in.
    double leastExtent = 0;             ///< So that it has the scale of a track that it is compared with.
};

struct TrackStates {
    IndexedVector<TrackIndex, TrackState> tracks;  ///< May be empty, if nothing has been changed.
    std::optional<bool> listsSteadyTracks;  ///< Otherwise they share one bar. By default, if there is room.
    double scrolled = 0;
    double mostPointsPerByte = 1e9;  ///< For the sake of a view beside this one.

    [[nodiscard]] TrackState of(TrackIndex track) const {
        return tracks.has(track) ? tracks[track] : TrackState();
    }
};

/// One row of the timeline. Left of `box` lies its heading.
struct TrackRow {
    enum Kind : std::int8_t {
        Open,
        Folded,
        SteadyGroup,  ///< All that is the same in every step, as one bar.
        Budget,       ///< All tracks end to end, against the budget.
    };

    Kind kind = Open;
    TrackIndex track;  ///< Invalid for the last two kinds.
    QRectF box;
    QRectF visible;  ///< The part of `box` that is not scrolled away.
    Interval addresses;
    bool pinned = false;
    bool isUnfolded = false;  ///< Its heading has the arrow of an open row.

    [[nodiscard]] PlotScale scale(Interval time) const;
};

/// Where the time axis and each track lie in a view.
struct TimelineLayout {
    static constexpr double gutter = 142;
    static constexpr double thinRow = 17;
    static constexpr double leastOpenRow = 40;

    TimelineLayout(const QRectF& whole, const TimelineScene& scene, const TrackStates& states = {});

    /// The track's own row, or that of its group. Null if the scene has no such track.
    [[nodiscard]] const TrackRow* rowOf(TrackIndex track) const;
    [[nodiscard]] const TrackRow* rowAt(double y) const;

    TimeAxisLayout axis;
    std::vector<TrackRow> rows;
    double pointsPerByte = 0;  ///< An open arena of no set height gets this much, on top of the least height.
    double overflow = 0;       ///< How far the rows can be scrolled.
};

Interval wholeAddressesOf(const DrawnTrack& track, const TrackState& state);

}  // namespace arenascope
