#include <QWheelEvent>
#include <algorithm>

#include "app/views/timeline/timeline_view.h"
#include "app/views/timeline/track_bars.h"

namespace arenascope {

// How a TimelineView's tracks are chosen, folded, pinned, resized and scrolled.

void TimelineView::focusOn(TrackIndex track) {
    if (!states_.tracks.has(track) || track == focused_) {
        return;
    }
    const Region shown = viewport();
    states_.tracks[focused_].addresses = shown.address;
    focused_ = track;
    setViewport({shown.time, states_.tracks[track].addresses.value_or(bounds().address)});
    update();
    emit viewportChanged();
}

void TimelineView::scrollTo(TrackIndex track) {
    const TimelineLayout all = tracks();
    if (const TrackRow* row = all.rowOf(track); row != nullptr && row->visible != row->box) {
        const double hiddenAbove = row->visible.isEmpty() ? row->box.top() - all.axis.plot.center().y()
                                                          : row->box.top() - row->visible.top();
        states_.scrolled =
            std::clamp(std::min(states_.scrolled, all.overflow) +
                           (hiddenAbove != 0 ? hiddenAbove : row->box.bottom() - row->visible.bottom()),
                       0.0, all.overflow);
    }
    update();
}

void TimelineView::reveal() {
    constexpr double leastPoints = 8;
    const TrackIndex track = scene() ? scene()->trackOf(selection().buffer()) : TrackIndex();
    if (!track.valid()) {
        return;
    }
    states_.tracks[track].open = true;
    focusOn(track);
    scrollTo(track);
    PlanView::reveal();
    // A finding's buffers are often small. Then the track is magnified until they can be seen.
    Interval wanted = scene()->regionOf(selection().buffer()).value_or(Region()).address;
    const double points = wanted.length() * scale().byteHeight();
    if (const std::vector<BufferId>& related = selection().related();
        !related.empty() && points < 2 * leastPoints && points > 0) {
        for (const BufferId buffer : related) {
            wanted = scene()->trackOf(buffer) == track
                         ? wanted.united(scene()->regionOf(buffer).value_or(Region()).address)
                         : wanted;
        }
        setViewport({viewport().time,
                     viewport()
                         .address.zoomed(3 * leastPoints / points, wanted.middle(), 1.5 * wanted.length())
                         .showing(wanted)});
    }
}

TrackIndex TimelineView::edgeAt(QPointF point) const {
    constexpr double reach = 3;
    for (const TrackRow& row :
         scene() && point.x() < TimelineLayout::gutter ? tracks().rows : std::vector<TrackRow>()) {
        if (row.kind == TrackRow::Open && !row.visible.isEmpty() &&
            std::abs(row.box.bottom() - point.y()) <= reach) {
            return row.track;
        }
    }
    return {};
}

void TimelineView::resizeFocused(double height) {
    // The tracks above keep their heights, so that its upper edge stays where it is.
    for (const TrackRow& row : tracks().rows) {
        if (row.track == focused_) {
            break;
        }
        if (row.kind == TrackRow::Open) {
            states_.tracks[row.track].height = row.box.height();
        }
    }

    states_.tracks[focused_].height = std::clamp(
        height, TimelineLayout::leastOpenRow, std::max(layout().plot.height(), TimelineLayout::leastOpenRow));
    update();
}

bool TimelineView::pressHeading(QPointF point) {
    if (const TrackIndex resized = edgeAt(point); resized.valid()) {
        focusOn(resized);
        gesture_ = Gesture::Resize;
        return true;
    }
    const TimelineLayout all = tracks();
    const TrackRow* row = all.rowAt(point.y());
    if (row == nullptr || row->kind == TrackRow::Budget) {
        return false;
    }
    focusOn(row->track);
    const bool onName = point.x() < row->box.left() && point.y() < row->box.top() + TimelineLayout::thinRow;
    if (onName && !row->track.valid()) {
        states_.listsSteadyTracks = !row->isUnfolded;
        return true;
    }
    return row->track.valid() && ((onName && pressTrackKey(Qt::Key_X)) ||
                                  (pinBoxOf(*row).contains(point) && pressTrackKey(Qt::Key_T)));
}

bool TimelineView::pressTrackKey(int key) {
    constexpr double resizeStep = 40;
    if (!states_.tracks.has(focused_)) {
        return false;
    }
    TrackState& state = states_.tracks[focused_];
    switch (key) {
        case Qt::Key_BracketLeft:
        case Qt::Key_BracketRight:
            focusOn(focused_ + (key == Qt::Key_BracketLeft ? -1 : 1));
            states_.listsSteadyTracks = scene()->tracks[focused_].isSameInEveryStep()
                                            ? std::optional(true)
                                            : states_.listsSteadyTracks;
            break;
        case Qt::Key_X: state.open = !state.open.value_or(scene()->tracks[focused_].startsOpen); break;
        case Qt::Key_T: state.pinned = !state.pinned; break;
        case Qt::Key_Plus:
        case Qt::Key_Equal:
        case Qt::Key_Minus:
            resizeFocused(tracks().rowOf(focused_)->box.height() +
                          (key == Qt::Key_Minus ? -resizeStep : resizeStep));
            break;
        default: return false;
    }
    scrollTo(focused_);
    return true;
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    if (!scene()) {
        return;
    }
    const TimelineLayout all = tracks();
    if (const QPointF point = pointOf(event); point.x() < all.axis.plot.left() && all.overflow > 0) {
        states_.scrolled = std::clamp(
            std::min(states_.scrolled, all.overflow) - event->angleDelta().y() / 3.0, 0.0, all.overflow);
        update();
    } else {
        const TrackRow* row = all.rowAt(point.y());
        focusOn(row != nullptr && row->kind == TrackRow::Open ? row->track : focused_);
        PlanView::wheelEvent(event);
    }
}

}  // namespace arenascope
