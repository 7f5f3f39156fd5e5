#include "app/views/timeline/timeline_view.h"

#include <QKeyEvent>
#include <map>

#include "app/document/wording.h"
#include "app/views/timeline/gestures.h"
#include "app/views/timeline/minimap.h"
#include "app/views/timeline/timeline_painter.h"
#include "app/views/timeline/track_bars.h"
#include "app/widgets/drawing.h"

namespace arenascope {

TimelineView::TimelineView(Selection& selection) : PlanView("Arena timeline", selection) {
    setAccessibleDescription(
        "Up and Down select buffers, W and S zoom, A and D pan, F fits. [ and ] choose a track; X folds it, "
        "T pins it, and + and - resize it.");
    new Minimap(*this);
}

void TimelineView::setScene(ScenePtr scene) {
    gesture_ = Gesture::None;
    gestureMarks_.clear();
    // What the user has done to a track holds for the next plan's track of that name.
    TrackStates states{.listsSteadyTracks = states_.listsSteadyTracks};
    const bool keepsFocus = scene && this->scene() && scene->tracks.has(focused_) &&
                            this->scene()->tracks.has(focused_) &&
                            scene->tracks[focused_].part.name == this->scene()->tracks[focused_].part.name;
    std::map<std::string_view, TrackState> known;
    for (const TrackIndex track : states_.tracks.indexes()) {
        const TrackState& state = states_.tracks[track];
        known[this->scene()->tracks[track].part.name] = {state.open, state.height, state.pinned};
    }
    for (const TrackIndex track : scene ? scene->tracks.indexes() : IndexRange<TrackIndex>{}) {
        states.tracks.add(known[scene->tracks[track].part.name]);
    }
    states_ = std::move(states);
    focused_ = keepsFocus ? focused_ : TrackIndex(0);
    PlanView::setScene(std::move(scene));
    if (linked_) {
        matchScaleOfLinked();
        linked_->matchScaleOfLinked();
    }
    if (!keepsFocus) {
        setViewport({viewport().time, bounds().address});
    }
}

void TimelineView::matchScaleOfLinked() {
    const ScenePtr& other = linked_->scene();
    for (const TrackIndex track : states_.tracks.indexes()) {
        const bool hasPartner = other && other->tracks.has(track) && other->tracks[track].startsOpen;
        states_.tracks[track].leastExtent =
            hasPartner && scene()->tracks[track].startsOpen ? other->tracks[track].extent : 0;
    }
    update();
}

void TimelineView::linkTo(TimelineView& other) {
    for (const auto& [from, to] : {std::pair(this, &other), std::pair(&other, this)}) {
        from->linked_ = to;
        from->matchScaleOfLinked();
        connect(from, &PlanView::viewportChanged, to, [from = from, to = to] {
            const QSignalBlocker noEcho(from);
            to->setViewport(
                {from->viewport().time, (from->focused_ == to->focused_ ? from : to)->viewport().address});
        });
    }
}

Region TimelineView::bounds() const {
    if (!scene()) {
        return {};
    }
    return {linked_ && linked_->scene() ? scene()->time.united(linked_->scene()->time) : scene()->time,
            scene()->tracks.has(focused_) ? wholeAddressesOf(scene()->tracks[focused_], states_.of(focused_))
                                          : Interval()};
}

TimelineLayout TimelineView::tracks() const {
    TrackStates states = states_;
    if (states.tracks.has(focused_)) {
        states.tracks[focused_].addresses = viewport().address;
    }

    if (linked_ && linked_->scene()) {
        states.mostPointsPerByte = TimelineLayout(area(), *linked_->scene(), linked_->states_).pointsPerByte;
    }
    return {area(), *scene(), states};
}

TimeAxisLayout TimelineView::layout() const {
    return {area(), *scene(), TimelineLayout::gutter};
}

PlotScale TimelineView::scaleOf(TrackIndex track) const {
    const TimelineLayout all = tracks();
    const TrackRow* row = all.rowOf(track);
    return row != nullptr ? row->scale(viewport().time) : PlotScale(viewport(), all.axis.plot);
}

void TimelineView::fit() {
    for (TrackState& state : states_.tracks) {
        state.addresses.reset();
    }
    PlanView::fit();
    update();
}

void TimelineView::paint(QPainter& painter, const Theme& theme) {
    if (!scene()) {
        return;
    }
    TimelineOverlay drawn = overlay();
    drawn.marks.insert(drawn.marks.end(), gestureMarks_.begin(), gestureMarks_.end());
    drawn.focusedTrack = scene()->tracks.size() > 1 ? focused_ : TrackIndex();
    if (linked_ && linked_->scene()) {
        drawn.liveScale =
            std::max(linked_->scene()->plan->totalBytes, linked_->scene()->arenaBudget.value_or(0_B));
    }
    const TimelineLayout all = tracks();
    paintTimeline(painter, theme, all, *scene(), viewport().time, drawn);
    if (const QRectF& plot = all.axis.plot; all.overflow > 0) {
        const double share = plot.height() / (plot.height() + all.overflow);
        fillRounded(painter,
                    {area().right() - 4, plot.top() + std::min(states_.scrolled, all.overflow) * share, 3,
                     plot.height() * share},
                    theme.tint(theme.muted, 0.5), 1.5);
    }
}

QStringList TimelineView::tipAt(QPointF point) const {
    if (!scene()) {
        return {};
    }
    const TimelineLayout all = tracks();
    const TrackRow* row = all.rowAt(point.y());
    if (row == nullptr) {
        return PlanView::tipAt(point);
    }
    if (point.x() < row->box.left() || point.x() > row->box.right()) {
        return row->kind == TrackRow::Budget
                   ? QStringList{"All tracks end to end, against the budget"}
                   : QStringList{point.x() < row->box.left()
                                     ? "Click to fold or unfold, and drag the lower edge to resize"
                                     : "Pin this track to the top"};
    }
    const TrackIndex track = row->track.valid() ? row->track : stackedTrackAt(*row, *scene(), point.x());
    const bool showsBuffers = row->track.valid() && bufferAt(point).valid();
    return track.valid() && !showsBuffers &&
                   (!row->track.valid() || scene()->tracks[track].isSameInEveryStep())
               ? partLines(scene()->tracks[track].part)
               : PlanView::tipAt(point);
}

// The second of two quick clicks on a heading is a click too.
void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    pointOf(event).x() < TimelineLayout::gutter ? mousePressEvent(event)
                                                : PlanView::mouseDoubleClickEvent(event);
}

std::optional<Region> TimelineView::regionOf(BufferId buffer) const {
    return scene()->regionOf(buffer);
}

BufferId TimelineView::bufferAt(QPointF point) const {
    const TimelineLayout all = tracks();
    const TrackRow* row = all.rowAt(point.y());
    if (row == nullptr || !row->track.valid() || !row->box.contains(point) ||
        (row->kind == TrackRow::Folded && scene()->tracks[row->track].isSameInEveryStep())) {
        return {};
    }
    const PlotScale now = row->scale(viewport().time);
    const auto shown = overlay().shown;
    // The second, wider reach finds buffers that are thinner than the pointer is steady.
    for (const double reach : {0.01, 2.5}) {
        const Region around{{now.timeAt(point.x() - reach), now.timeAt(point.x() + reach)},
                            {now.addressAt(point.y() + reach), now.addressAt(point.y() - reach)}};
        auto found = scene()->tracks[row->track].blocks.find(around);
        std::erase_if(found, [&](const DrawnBlock* block) { return shown && !shown(block->buffer); });
        if (!found.empty()) {
            return std::ranges::max(found, {}, &DrawnBlock::drawingOrder)->buffer;
        }
    }
    return {};
}

BufferId TimelineView::neighbour(int direction) const {
    const auto selected = regionOf(selection().buffer());
    double time = (selection().step().valid() ? selection().step() : scene()->plan->peakStep).value;
    if (selected && !selected->time.meets({time, time + 1})) {
        time = selected->time.begin;
    }
    // The first track is on top, so the last comes first from the bottom up.
    std::vector<const DrawnBlock*> column;
    for (const DrawnTrack& track : scene()->tracks) {
        if (!track.isSameInEveryStep() ||
            (selected && &track == &scene()->tracks[scene()->trackOf(selection().buffer())])) {
            std::ranges::copy(track.blocks.find({{time, time + 1}, {0, track.extent}}),
                              std::back_inserter(column));
        }
    }
    std::ranges::sort(column, {}, [this](const DrawnBlock* block) {
        return std::tuple(-scene()->trackOf(block->buffer).value, block->region.address.begin, block->buffer);
    });
    if (column.empty()) {
        return selection().buffer();
    }
    const auto at = std::ranges::find(column, selection().buffer(), &DrawnBlock::buffer);
    const std::ptrdiff_t next = at == column.end() ? 0 : at - column.begin() + direction;
    return column[static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(next, 0, std::ssize(column) - 1))]
        ->buffer;
}

bool TimelineView::canMove(BufferId buffer) const {
    const TrackIndex track = scene() ? scene()->trackOf(buffer) : TrackIndex();
    return movable_ && buffer == selection().buffer() && track.valid() &&
           scene()->tracks[track].arena.valid();
}

/// Also where another buffer has been dropped on top of it.
bool TimelineView::grabsSelected(QPointF point) const {
    const BufferId selected = selection().buffer();
    const auto region = canMove(selected) ? regionOf(selected) : std::nullopt;
    return canMove(bufferAt(point)) || (region && scene()->plan->hasErrors() &&
                                        scaleOf(scene()->trackOf(selected)).rectOf(*region).contains(point));
}

Bytes TimelineView::draggedOffset(QPointF point) const {
    constexpr double snapPoints = 6;
    const BufferId buffer = selection().buffer();
    const double bytesPerPoint = 1 / scaleOf(scene()->trackOf(buffer)).byteHeight();
    const Bytes wanted =
        scene()->plan->offsets[buffer] + Bytes(std::llround((pressed_.y() - point.y()) * bytesPerPoint));
    return snappedOffset(*scene(), buffer, wanted, Bytes(std::llround(snapPoints * bytesPerPoint)));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    pressed_ = pointOf(event);
    gestureMarks_.clear();
    update();
    if (scene() && event->button() == Qt::LeftButton && pressHeading(pressed_)) {
        return;
    }
    const bool inPlot = scene() && event->button() == Qt::LeftButton && layout().plot.contains(pressed_);
    if (inPlot && event->modifiers().testFlag(Qt::ShiftModifier)) {
        gesture_ = Gesture::Measure;
    } else if (inPlot && grabsSelected(pressed_) && !lifetimeEndAt(pressed_)) {
        gesture_ = Gesture::Move;
    } else {
        PlanView::mousePressEvent(event);
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = pointOf(event);
    if (gesture_ == Gesture::None) {
        PlanView::mouseMoveEvent(event);
        if (event->buttons() == Qt::NoButton && !lifetimeEndAt(point)) {
            setCursor(edgeAt(point).valid()            ? Qt::SplitVCursor
                      : canMove(selection().hovered()) ? Qt::SizeVerCursor
                                                       : Qt::ArrowCursor);
        }
        return;
    }
    if (gesture_ == Gesture::Resize) {
        resizeFocused(point.y() - tracks().rowOf(focused_)->box.top());
    } else if (gesture_ == Gesture::Measure) {
        gestureMarks_ = {measureMark(*scene(), focused_, scale(), pressed_, point)};
    } else if (!gestureMarks_.empty() || std::abs(point.y() - pressed_.y()) > 3) {
        gestureMarks_ = moveMarks(*scene(), selection().buffer(), draggedOffset(point));
    }
    update();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(gesture_, Gesture::None) == Gesture::Move && !gestureMarks_.empty()) {
        gestureMarks_.clear();
        update();
        emit bufferMoved(selection().buffer(), draggedOffset(pointOf(event)));
    }
    PlanView::mouseReleaseEvent(event);
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const bool upOrDown = event->key() == Qt::Key_Up || event->key() == Qt::Key_Down;
    if (gesture_ != Gesture::None || (event->key() == Qt::Key_Escape && !gestureMarks_.empty())) {
        if (event->key() == Qt::Key_Escape) {
            gesture_ = Gesture::None;
            gestureMarks_.clear();
            update();
        }
    } else if (upOrDown && event->modifiers().testFlag(Qt::AltModifier) && canMove(selection().buffer())) {
        emit bufferMoved(selection().buffer(),
                         nextRestingOffset(*scene(), selection().buffer(), event->key() == Qt::Key_Up));
    } else if (event->modifiers().testFlag(Qt::ControlModifier) || !pressTrackKey(event->key())) {
        PlanView::keyPressEvent(event);
    }
}

}  // namespace arenascope
