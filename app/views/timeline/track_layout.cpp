#include "app/views/timeline/track_layout.h"

#include <algorithm>
#include <cmath>

namespace arenascope {

namespace {

bool isOpenTrack(const DrawnTrack& track, const TrackState& state) {
    return state.open.value_or(track.startsOpen);
}

/// Nothing for an open arena that takes its share of the room.
std::optional<double> setHeightOf(const DrawnTrack& track, const TrackState& state) {
    constexpr std::size_t mostCauses = 6;
    if (!isOpenTrack(track, state)) {
        return TimelineLayout::thinRow;
    }
    if (state.height || track.arena.valid()) {
        return state.height;
    }
    if (track.kind == Track::Blocks) {
        return std::clamp(static_cast<double>(track.part.buffers.size()) * 28, TimelineLayout::leastOpenRow,
                          150.0);
    }
    const double lines =
        track.kind == Track::RunTime ? track.extent : static_cast<double>(track.part.causes.size());
    return std::clamp(lines * TimelineLayout::thinRow, TimelineLayout::leastOpenRow,
                      mostCauses * TimelineLayout::thinRow);
}

/// The rows in their order, with no places yet.
std::vector<TrackRow> rowsOfTracks(const TimelineScene& scene, const TrackStates& states, double height) {
    constexpr double roomWorthMore = 330;
    const auto steady = std::ranges::count_if(scene.tracks, &Track::isSameInEveryStep);
    const bool hasGroup = steady > 2;
    const bool listsSteady =
        !hasGroup || states.listsSteadyTracks.value_or(
                         height - static_cast<double>(steady + 2) * TimelineLayout::thinRow >= roomWorthMore);
    std::vector<TrackRow> rows;
    bool awaitsGroup = hasGroup;
    for (const TrackIndex index : scene.tracks.indexes()) {
        const DrawnTrack& track = scene.tracks[index];
        const TrackState state = states.of(index);
        if (track.isSameInEveryStep() && std::exchange(awaitsGroup, false)) {
            rows.push_back({.kind = TrackRow::SteadyGroup, .isUnfolded = listsSteady});
        }
        const bool isOpen = isOpenTrack(track, state);
        if (listsSteady || !track.isSameInEveryStep() || state.pinned || isOpen) {
            const Interval whole = wholeAddressesOf(track, state);
            rows.push_back({.kind = isOpen ? TrackRow::Open : TrackRow::Folded,
                            .track = index,
                            .addresses = isOpen ? state.addresses.value_or(whole) : whole,
                            .pinned = state.pinned,
                            .isUnfolded = isOpen});
        }
    }
    std::ranges::stable_partition(rows, &TrackRow::pinned);
    return rows;
}

}  // namespace

Interval wholeAddressesOf(const DrawnTrack& track, const TrackState& state) {
    return {0, std::max(track.extent, state.leastExtent)};
}

PlotScale TrackRow::scale(Interval time) const {
    return {{time, addresses}, kind == Open ? box.adjusted(0, 5, 0, -3) : box.adjusted(0, 3, 0, -3)};
}

TimelineLayout::TimelineLayout(const QRectF& whole, const TimelineScene& scene, const TrackStates& states)
    : axis(whole, scene, gutter), rows(rowsOfTracks(scene, states, axis.plot.height())) {
    const bool showsBudget = roomForTracks(*scene.plan) && scene.tracks.size() > 1;
    const QRectF area = axis.plot.adjusted(0, 0, 0, showsBudget ? -thinRow : 0);
    const auto setHeight = [&](const TrackRow& row) {
        return row.track.valid() ? setHeightOf(scene.tracks[row.track], states.of(row.track)) : thinRow;
    };
    const auto weightOf = [&](const TrackRow& row) {
        return wholeAddressesOf(scene.tracks[row.track], states.of(row.track)).length();
    };
    double weights = 0;
    double sharers = 0;
    double openRoom = area.height();
    for (const TrackRow& row : rows) {
        const std::optional<double> height = setHeight(row);
        openRoom -= height.value_or(0);
        weights += height ? 0 : weightOf(row);
        sharers += height ? 0 : 1;
    }
    pointsPerByte = std::min(std::max(openRoom - sharers * leastOpenRow, 0.0) / std::max(weights, 1.0),
                             states.mostPointsPerByte);
    double y = area.top();
    for (TrackRow& row : rows) {
        const std::optional<double> set = setHeight(row);
        const double height = set ? *set : leastOpenRow + pointsPerByte * weightOf(row);
        row.box = {QPointF(area.left(), std::round(y)), QPointF(area.right(), std::round(y + height))};
        y += height;
    }
    overflow = std::max(std::round(y) - area.bottom(), 0.0);
    QRectF window = area;
    for (TrackRow& row : rows) {
        row.box.translate(0, row.pinned ? 0 : -std::min(states.scrolled, overflow));
        row.visible = row.box & window;
        window.setTop(row.pinned ? std::min(row.box.bottom(), window.bottom()) : window.top());
    }
    if (showsBudget) {
        const QRectF box(area.left(), area.bottom(), area.width(), thinRow);
        rows.push_back({.kind = TrackRow::Budget, .box = box, .visible = box});
    }
}

const TrackRow* TimelineLayout::rowOf(TrackIndex track) const {
    auto found = std::ranges::find(rows, track, &TrackRow::track);
    found = found != rows.end() ? found : std::ranges::find(rows, TrackRow::SteadyGroup, &TrackRow::kind);
    return track.valid() && found != rows.end() ? &*found : nullptr;
}

const TrackRow* TimelineLayout::rowAt(double y) const {
    const auto found = std::ranges::find_if(
        rows, [y](const TrackRow& row) { return row.visible.top() <= y && y < row.visible.bottom(); });
    return found == rows.end() ? nullptr : &*found;
}

}  // namespace arenascope
