#include "app/views/timeline/plan_view.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>

#include "app/document/wording.h"
#include "app/widgets/drawing.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {

PlanView::PlanView(const QString& accessibleName, Selection& selection)
    : Canvas(accessibleName), selection_(selection) {
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setMinimumSize(300, 200);
    for (const auto changed :
         {&Selection::bufferChanged, &Selection::hoverChanged, &Selection::stepChanged}) {
        connect(&selection, changed, this, qOverload<>(&QWidget::update));
    }
    connect(&selection, &Selection::revealAsked, this, &PlanView::reveal);
    connect(&selection, &Selection::stepChanged, this, &PlanView::followStep);
}

void PlanView::setScene(ScenePtr scene) {
    if (!scene || !scene_ || scene->time != scene_->time) {
        zoomed_.reset();
    }
    scene_ = std::move(scene);
    drag_ = Drag::None;
    update();
    emit viewportChanged();
}

Region PlanView::constrained(const Region& viewport) const {
    return {viewport.time.keptIn(bounds().time), viewport.address.keptIn(bounds().address)};
}

void PlanView::setViewport(const Region& viewport) {
    if (const Region wanted = constrained(viewport); wanted != this->viewport()) {
        zoomed_ = wanted == constrained(bounds()) ? std::nullopt : std::optional(wanted);
        update();
        emit viewportChanged();
    }
}

void PlanView::fit() {
    setViewport(bounds());
}

void PlanView::zoom(double timeFactor, double addressFactor, QPointF anchor) {
    constexpr double fewestSteps = 2;
    constexpr double fewestBytes = 16;
    const PlotScale now = scale();
    const double y = std::clamp(anchor.y(), now.area().top(), now.area().bottom());
    setViewport({now.viewport().time.zoomed(timeFactor, now.timeAt(anchor.x()), fewestSteps),
                 now.viewport().address.zoomed(addressFactor, now.addressAt(y), fewestBytes)});
}

void PlanView::pan(QPointF points) {
    const PlotScale now = scale();
    setViewport({now.viewport().time.shifted(-points.x() / now.stepWidth()),
                 now.viewport().address.shifted(points.y() / now.byteHeight())});
}

void PlanView::reveal() {
    const auto region = scene_ ? regionOf(selection_.buffer()) : std::nullopt;
    if (!region) {
        return;
    }
    // A buffer that would be a speck is magnified until it can be seen.
    const PlotScale now = scale();
    const double points = region->time.length() * now.stepWidth();
    const Interval time = now.viewport().time.zoomed(points < 8 ? 40 / points : 1, region->time.middle(), 16);
    setViewport({time.showing(region->time), now.viewport().address.showing(region->address)});
}

void PlanView::followStep() {
    if (const double step = selection_.step().value; scene_ && step >= 0 && drag_ == Drag::None) {
        setViewport({viewport().time.showing({step, step + 1}), viewport().address});
    }
}

void PlanView::editOverlay(const std::function<void(TimelineOverlay&)>& edit) {
    edit(overlay_);
    update();
}

TimelineOverlay PlanView::overlay() const {
    TimelineOverlay overlay = overlay_;
    overlay.selected = selection_.buffer();
    overlay.hovered = selection_.hovered();
    overlay.related = selection_.related();
    overlay.step = selection_.step();
    return overlay;
}

StepIndex PlanView::pointedStep() const {
    return scene_ && pointer_ ? scene_->stepAt(scale().timeAt(pointer_->x())) : StepIndex();
}

QStringList PlanView::tipAt(QPointF point) const {
    if (!scene_) {
        return {};
    }
    const Plan& plan = *scene_->plan;
    if (const BufferId id = bufferAt(point); id.valid()) {
        const Buffer& buffer = plan.schedule.buffers[id];
        const QString place = buffer.arena.valid() ? "at " + addressText(plan.offsets[id]) + ", " : "";
        return {qText(bufferLabel(plan, id)), qText(buffer.key) + " · " + bufferSummary(plan, id),
                place + "steps " + lifeText(buffer), "needed by " + qText(heldFor(plan, id))};
    }
    const StepIndex step = scene_->stepAt(scale().timeAt(point.x()));
    if (!step.valid() || layout().plot.contains(point)) {
        return {};
    }
    QStringList lines{
        QString("Step %1: ").arg(step.value) + qText(plan.labels().ofStep(plan.schedule.steps[step])),
        qText(plan.schedule.stepLabel(step)), sizeText(plan.live[step]) + " live"};
    if (overlay_.ticks.has(step) && overlay_.ticks[step]) {
        lines << qText(counted(*overlay_.ticks[step], "tick")) + " on the device";
    }
    return lines;
}

void PlanView::wheelEvent(QWheelEvent* event) {
    if (!scene_) {
        return;
    }
    const QPointF point = pointOf(event);
    const QRectF plot = layout().plot;
    const double factor = zoomOf(event);
    const bool onlyAddresses = point.x() < plot.left() || event->modifiers().testFlag(Qt::ControlModifier);
    const bool onlyTime =
        !onlyAddresses && (!plot.contains(point) || event->modifiers().testFlag(Qt::ShiftModifier));
    zoom(onlyAddresses ? 1 : factor, onlyTime ? 1 : factor, point);
    pan({event->angleDelta().x() / 2.0, 0});
}

void PlanView::scrubTo(QPointF point) {
    if (const StepIndex step = scene_->stepAt(scale().timeAt(point.x())); step.valid()) {
        selection_.setStep(step);
    }
}

std::optional<LifetimeEnd> PlanView::lifetimeEndAt(QPointF point) const {
    const BufferId buffer =
        stretchable_ && scene_ && layout().plot.contains(point) ? bufferAt(point) : BufferId();
    if (!buffer.valid()) {
        return std::nullopt;
    }
    const Interval time = scene_->timeOf(buffer);
    const double reach = std::min(8.0, scale().stepWidth() / 3);
    if (scale().xOf(time.end) - point.x() < reach) {
        return LifetimeEnd::Last;
    }
    return point.x() - scale().xOf(time.begin) < reach ? std::optional(LifetimeEnd::First) : std::nullopt;
}

StepIndex PlanView::stretchedTo() const {
    const auto step = static_cast<std::int32_t>(scale().timeAt(pointer_.value_or(dragged_).x()));
    return std::clamp(StepIndex(step), StepIndex(0), scene_->plan->schedule.steps.nextIndex() - 1);
}

void PlanView::paintEvent(QPaintEvent* event) {
    Canvas::paintEvent(event);
    if (drag_ == Drag::Stretch) {
        const Theme& theme = currentTheme();
        const QRectF plot = layout().plot;
        const QRectF column(scale().xOf(stretchedTo().value), plot.top(), scale().stepWidth(), plot.height());
        QPainter painter(this);
        painter.scale(theme.scale, theme.scale);
        painter.fillRect(column & plot, translucent(theme.accent, 0.2));
    }
}

void PlanView::mousePressEvent(QMouseEvent* event) {
    if (!scene_) {
        return;
    }
    dragged_ = pointOf(event);
    pointer_ = dragged_;
    const QRectF plot = layout().plot;
    const bool onTimeAxis = dragged_.y() < plot.top() || dragged_.y() > plot.bottom();
    if (event->button() == Qt::RightButton) {
        selection_.select(bufferAt(dragged_));
    } else if (const std::optional<LifetimeEnd> end = lifetimeEndAt(dragged_)) {
        selection_.select(bufferAt(dragged_));
        drag_ = Drag::Stretch;
        stretchedEnd_ = *end;
    } else if (onTimeAxis) {
        drag_ = Drag::Scrub;
        scrubTo(dragged_);
    } else {
        drag_ = Drag::Undecided;
    }
}

void PlanView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = pointOf(event);
    pointer_ = point;
    if (drag_ == Drag::Undecided && (point - dragged_).manhattanLength() > 4) {
        drag_ = Drag::Pan;
        setCursor(Qt::ClosedHandCursor);
    }
    if (drag_ == Drag::Pan) {
        pan(point - std::exchange(dragged_, point));
    } else if (drag_ == Drag::Scrub) {
        scrubTo(point);
    } else if (drag_ == Drag::Stretch) {
        update();
    } else if (scene_) {
        selection_.hover(bufferAt(point));
        setCursor(lifetimeEndAt(point) ? Qt::SizeHorCursor : Qt::ArrowCursor);
    }
}

void PlanView::mouseReleaseEvent(QMouseEvent* event) {
    pointer_ = pointOf(event);
    const Drag drag = std::exchange(drag_, Drag::None);
    if (drag == Drag::Undecided) {
        selection_.select(bufferAt(pointOf(event)));
    } else if (drag == Drag::Stretch && selection_.buffer().valid() &&
               stretchedTo() != scene_->stepAt(scale().timeAt(dragged_.x()))) {
        emit lifetimeDragged(selection_.buffer(), stretchedEnd_, stretchedTo());
    }
    update();
    unsetCursor();
}

void PlanView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (scene_) {
        scrubTo(pointOf(event));
    }
}

void PlanView::leaveEvent(QEvent* /*event*/) {
    // A context menu acts on the place where it was opened.
    if (QApplication::activePopupWidget() == nullptr) {
        pointer_.reset();
    }
    selection_.hover({});
}

void PlanView::keyPressEvent(QKeyEvent* event) {
    if (!scene_ || event->modifiers().testFlag(Qt::ControlModifier)) {
        event->ignore();
        return;
    }
    const bool vertical = event->modifiers().testFlag(Qt::ShiftModifier);
    const QRectF plot = layout().plot;
    const auto zoomBy = [&](double factor) {
        zoom(vertical ? 1 : factor, vertical ? factor : 1, pointer_.value_or(plot.center()));
    };
    const QPointF stride = vertical ? QPointF(0, -plot.height() / 8) : QPointF(plot.width() / 8, 0);
    switch (event->key()) {
        case Qt::Key_W: zoomBy(1.4); break;
        case Qt::Key_S: zoomBy(1 / 1.4); break;
        case Qt::Key_A: pan(stride); break;
        case Qt::Key_D: pan(-stride); break;
        case Qt::Key_F: fit(); break;
        case Qt::Key_Up: selection_.goTo(neighbour(1)); break;
        case Qt::Key_Down: selection_.goTo(neighbour(-1)); break;
        case Qt::Key_Escape: selection_.select({}); break;
        default: event->ignore();
    }
}

}  // namespace arenascope
