#include "app/views/timeline/timeline_view.h"

#include <QKeyEvent>

#include "app/document/wording.h"
#include "app/views/timeline/gestures.h"
#include "app/views/timeline/minimap.h"
#include "app/views/timeline/timeline_painter.h"

namespace arenascope {

TimelineView::TimelineView(Selection& selection) : PlanView("Arena timeline", selection) {
    setAccessibleDescription("Up and Down select buffers, W and S zoom, A and D pan, F fits.");
    new Minimap(*this);
}

void TimelineView::setScene(ScenePtr scene) {
    gesture_ = Gesture::None;
    gestureMarks_.clear();
    PlanView::setScene(std::move(scene));
    if (linked_) {
        linked_->update();
    }
}

void TimelineView::linkTo(TimelineView& other) {
    for (const auto& [from, to] : {std::pair(this, &other), std::pair(&other, this)}) {
        from->linked_ = to;
        connect(from, &PlanView::viewportChanged, to, [from = from, to = to] {
            const QSignalBlocker noEcho(from);
            to->setViewport(from->viewport());
        });
    }
}

Region TimelineView::bounds() const {
    const Region own = scene() ? scene()->bounds : Region{};
    const Region other = linked_ && linked_->scene() ? linked_->scene()->bounds : own;
    return {own.time.united(other.time), own.address.united(other.address)};
}

TimeAxisLayout TimelineView::layout() const {
    // Linked views have one scale only if their plots are equally high.
    const TimeAxisLayout own(area(), *scene());
    const TimeAxisLayout other(area(), linked_ && linked_->scene() ? *linked_->scene() : *scene());
    return other.plot.height() < own.plot.height() ? other : own;
}

void TimelineView::paint(QPainter& painter, const Theme& theme) {
    if (scene()) {
        TimelineOverlay drawn = overlay();
        drawn.marks.insert(drawn.marks.end(), gestureMarks_.begin(), gestureMarks_.end());
        if (linked_ && linked_->scene()) {
            drawn.liveScale =
                std::max(linked_->scene()->plan->totalBytes, linked_->scene()->arenaBudget.value_or(0_B));
        }
        paintTimeline(painter, theme, layout(), *scene(), viewport(), drawn);
    }
}

const Lane* TimelineView::laneNamedAt(QPointF point) const {
    if (!scene() || scene()->lanes.size() < 2) {
        return nullptr;
    }
    const QRectF plot = layout().plot;
    const bool onAxis = point.x() < plot.left() && point.y() >= plot.top() && point.y() <= plot.bottom();
    return onAxis ? scene()->laneAt(scale().addressAt(point.y())) : nullptr;
}

QStringList TimelineView::tipAt(QPointF point) const {
    if (laneNamedAt(point) != nullptr) {
        return {"Double-click to give this arena the full height, and again to see all"};
    }
    const bool inPlot = scene() && layout().plot.contains(point);
    const Band* band = inPlot ? scene()->bandAt(scale().addressAt(point.y())) : nullptr;
    return band != nullptr ? partLines(band->part) : PlanView::tipAt(point);
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    const Lane* lane = laneNamedAt(pointOf(event));
    if (lane == nullptr) {
        PlanView::mouseDoubleClickEvent(event);
        return;
    }
    constexpr double roomForCaption = 0.06;
    const Interval opened{lane->address.begin, lane->address.end + lane->address.length() * roomForCaption};
    setViewport({viewport().time, viewport().address == bounds().address ? opened : bounds().address});
}

std::optional<Region> TimelineView::regionOf(BufferId buffer) const {
    return scene()->regionOf(buffer);
}

BufferId TimelineView::bufferAt(QPointF point) const {
    const PlotScale now = scale();
    if (!now.area().contains(point)) {
        return {};
    }
    const auto shown = overlay().shown;
    // The second, wider reach finds buffers that are thinner than the pointer is steady.
    for (const double reach : {0.01, 2.5}) {
        const Region around{{now.timeAt(point.x() - reach), now.timeAt(point.x() + reach)},
                            {now.addressAt(point.y() + reach), now.addressAt(point.y() - reach)}};
        auto found = scene()->blocks.find(around);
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
    auto column = scene()->blocks.find({{time, time + 1}, bounds().address});
    std::ranges::sort(column, {}, [](const DrawnBlock* block) {
        return std::pair(block->region.address.begin, block->buffer);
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
    const Lane* lane = scene() ? scene()->laneOf(buffer) : nullptr;
    return movable_ && buffer == selection().buffer() && lane != nullptr && lane->arena.valid();
}

/// Also where another buffer has been dropped on top of it.
bool TimelineView::grabsSelected(QPointF point) const {
    const BufferId selected = selection().buffer();
    const auto region = canMove(selected) ? regionOf(selected) : std::nullopt;
    return canMove(bufferAt(point)) ||
           (region && scene()->plan->hasErrors() && scale().rectOf(*region).contains(point));
}

Bytes TimelineView::draggedOffset(QPointF point) const {
    constexpr double snapPoints = 6;
    const BufferId buffer = selection().buffer();
    const double bytesPerPoint = 1 / (scale().byteHeight() * scene()->laneOf(buffer)->magnified);
    const Bytes wanted =
        scene()->plan->offsets[buffer] + Bytes(std::llround((pressed_.y() - point.y()) * bytesPerPoint));
    return snappedOffset(*scene(), buffer, wanted, Bytes(std::llround(snapPoints * bytesPerPoint)));
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    pressed_ = pointOf(event);
    gestureMarks_.clear();
    update();
    const bool inPlot = scene() && event->button() == Qt::LeftButton && layout().plot.contains(pressed_);
    if (inPlot && event->modifiers().testFlag(Qt::ShiftModifier)) {
        gesture_ = Gesture::Measure;
    } else if (inPlot && grabsSelected(pressed_)) {
        gesture_ = Gesture::Move;
    } else {
        PlanView::mousePressEvent(event);
    }
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = pointOf(event);
    if (gesture_ == Gesture::None) {
        PlanView::mouseMoveEvent(event);
        if (event->buttons() == Qt::NoButton) {
            setCursor(canMove(selection().hovered()) ? Qt::SizeVerCursor : Qt::ArrowCursor);
        }
        return;
    }
    if (gesture_ == Gesture::Measure) {
        gestureMarks_ = {measureMark(*scene(), scale(), pressed_, point)};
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
    } else {
        PlanView::keyPressEvent(event);
    }
}

}  // namespace arenascope
