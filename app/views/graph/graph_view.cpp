#include "app/views/graph/graph_view.h"

#include <QKeyEvent>

#include "app/document/wording.h"
#include "app/views/graph/graph_painter.h"
#include "app/widgets/drawing.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {

namespace {

constexpr QSizeF graphMargins(24, 12);

}  // namespace

GraphView::GraphView(const QString& accessibleName, Selection& selection)
    : Canvas(accessibleName), selection_(selection) {
    setAccessibleDescription("Up and Down select tensors, W and S zoom, A and D pan, F fits.");
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    for (const auto changed :
         {&Selection::bufferChanged, &Selection::hoverChanged, &Selection::stepChanged}) {
        connect(&selection, changed, this, qOverload<>(&QWidget::update));
    }
    connect(&selection, &Selection::stepChanged, this,
            [this] { bringIntoSight(scene_ ? scene_->nodeOf(selection_.step()) : nullptr); });
    connect(&selection, &Selection::revealAsked, this, [this] {
        if (scene_) {
            const auto maker =
                std::ranges::find(scene_->nodes, selection_.buffer(), &GraphScene::Node::buffer);
            bringIntoSight(maker == scene_->nodes.end() ? nullptr : &*maker);
        }
    });
}

void GraphView::setScene(std::shared_ptr<const GraphScene> scene) {
    scene_ = std::move(scene);
    if (scene_ && std::exchange(framed_, scene_->bounds) != scene_->bounds) {
        frame();
    }
    update();
}

void GraphView::frame() {
    constexpr double comfortableZoom = 0.7;
    const GraphScene::Node* current = scene_->nodeOf(shownStep());
    // The rows of a training graph are read together, so all of them stay in sight.
    const double close = scene_->trainingNodes.empty()
                             ? 0.9
                             : std::min(area().height() / (framed_.height() + graphMargins.height()), 1.0);
    look(current != nullptr ? current->box.center() : framed_.topLeft(),
         fittingZoom() < comfortableZoom ? close : 0);
}

void GraphView::resizeEvent(QResizeEvent* /*event*/) {
    if (scene_) {
        frame();
    }
}

QRectF GraphView::minimapBox() const {
    if (!scene_ || transform().inverted().mapRect(area()).adjusted(-1, -1, 1, 1).contains(framed_)) {
        return {};
    }
    const QSizeF size = framed_.size().scaled(170, 110, Qt::KeepAspectRatio).expandedTo({24, 11});
    return {area().bottomRight() - QPointF(size.width() + 12, size.height() + 6), size};
}

void GraphView::lookThroughMinimap(QPointF point) {
    const QRectF box = minimapBox();
    look(framed_.topLeft() + QPointF((point.x() - box.left()) / box.width() * framed_.width(),
                                     (point.y() - box.top()) / box.height() * framed_.height()),
         zoom_);
}

StepIndex GraphView::shownStep() const {
    return selection_.step().valid() || !scene_ ? selection_.step() : scene_->plan->peakStep;
}

QTransform GraphView::transform() const {
    return QTransform()
        .translate(area().width() / 2, area().height() / 2)
        .scale(zoom_, zoom_)
        .translate(-centre_.x(), -centre_.y());
}

double GraphView::fittingZoom() const {
    return std::min({area().width() / (framed_.width() + graphMargins.width()),
                     area().height() / (framed_.height() + graphMargins.height()), 1.25});
}

/// Keeps as much of the graph in sight as it can.
void GraphView::look(QPointF centre, double zoom) {
    zoom_ = std::clamp(zoom, std::max(fittingZoom(), 1e-4), 3.0);
    const auto kept = [this](double wanted, double middle, double extent, double room) {
        const double slack = std::max((extent - room / zoom_) / 2, 0.0);
        return std::clamp(wanted, middle - slack, middle + slack);
    };
    centre_ = {
        kept(centre.x(), framed_.center().x(), framed_.width() + graphMargins.width(), area().width()),
        kept(centre.y(), framed_.center().y(), framed_.height() + graphMargins.height(), area().height())};
    update();
}

void GraphView::zoomAbout(QPointF point, double factor) {
    const QPointF anchor = transform().inverted().map(point);
    look(centre_, zoom_ * factor);
    look(anchor - (point - area().center()) / zoom_, zoom_);
}

void GraphView::bringIntoSight(const GraphScene::Node* node) {
    if (node != nullptr && !area().contains(transform().mapRect(node->box.adjusted(-20, -2, 20, 2)))) {
        look(node->box.center(), zoom_);
    }
}

void GraphView::paint(QPainter& painter, const Theme& theme) {
    if (!scene_) {
        return;
    }
    const QRectF visible = transform().inverted().mapRect(area());
    {
        const SavedPainter saved(painter);
        painter.setTransform(transform(), /*combine=*/true);
        paintGraph(painter, theme, *scene_, visible, selection_, shownStep());
    }
    if (const QRectF box = minimapBox(); !box.isEmpty()) {
        paintGraphMinimap(painter, theme, *scene_, box, visible);
    }
}

const GraphScene::Node* GraphView::nodeAt(QPointF point) const {
    if (!scene_) {
        return nullptr;
    }
    const QPointF at = transform().inverted().map(point);
    const auto found =
        std::ranges::find_if(scene_->nodes, [&](const auto& node) { return node.box.contains(at); });
    return found == scene_->nodes.end() ? nullptr : &*found;
}

BufferId GraphView::bufferAt(QPointF point) const {
    if (const GraphScene::Node* node = nodeAt(point); node != nullptr || !scene_) {
        return node != nullptr ? node->buffer : BufferId();
    }
    const QPointF at = transform().inverted().map(point);
    for (const GraphScene::Edge& edge : scene_->edges) {
        const double reach = edgeWidth(*scene_, edge) / 2 + 4 / zoom_;
        if (edge.path.controlPointRect().adjusted(-reach, -reach, reach, reach).contains(at) &&
            QPainterPathStroker(QPen(Qt::black, 2 * reach)).createStroke(edge.path).contains(at)) {
            return edge.buffer;
        }
    }
    return {};
}

QStringList GraphView::tipAt(QPointF point) const {
    if (const GraphScene::Node* node = nodeAt(point); node != nullptr && node->step.valid()) {
        const Step& step = scene_->plan->schedule.steps[node->step];
        return {
            qText(scene_->plan->labels().ofStep(step)),
            QString("step %1, ").arg(node->step.value) + qText(scene_->plan->schedule.stepLabel(node->step)),
            sizeText(scene_->plan->live[node->step]) + " live", "Double-click to go to this step."};
    }
    const BufferId id = bufferAt(point);
    if (!id.valid()) {
        return {};
    }
    const Buffer& buffer = scene_->plan->schedule.buffers[id];
    return {qText(bufferLabel(*scene_->plan, id)), qText(buffer.key) + " · " + qText(buffer.name),
            bufferSummary(*scene_->plan, id), "steps " + lifeText(buffer)};
}

void GraphView::wheelEvent(QWheelEvent* event) {
    zoomAbout(pointOf(event), zoomOf(event));
    look(centre_ - QPointF(event->angleDelta().x() / 2.0, 0) / zoom_, zoom_);
}

void GraphView::mousePressEvent(QMouseEvent* event) {
    pressed_ = pointOf(event);
    onMinimap_ = minimapBox().contains(pressed_);
    panning_ = onMinimap_;
    if (onMinimap_) {
        lookThroughMinimap(pressed_);
    }
}

void GraphView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = pointOf(event);
    if (event->buttons() == Qt::NoButton) {
        selection_.hover(bufferAt(point));
    } else if (onMinimap_) {
        lookThroughMinimap(point);
    } else if (panning_ || (point - pressed_).manhattanLength() > 4) {
        panning_ = true;
        look(centre_ - (point - std::exchange(pressed_, point)) / zoom_, zoom_);
    }
}

void GraphView::mouseReleaseEvent(QMouseEvent* event) {
    if (!panning_) {
        selection_.select(bufferAt(pointOf(event)));
    }
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const GraphScene::Node* node = nodeAt(pointOf(event)); node != nullptr && node->step.valid()) {
        selection_.setStep(node->step);
    }
}

void GraphView::selectNeighbour(int direction) {
    if (scene_ && !scene_->nodes.empty()) {
        const auto& nodes = scene_->nodes;
        const auto at = std::ranges::find(nodes, selection_.buffer(), &GraphScene::Node::buffer);
        const std::ptrdiff_t next = at == nodes.end() ? 0 : at - nodes.begin() + direction;
        selection_.goTo(nodes[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(nodes) - 1)].buffer);
    }
}

void GraphView::keyPressEvent(QKeyEvent* event) {
    const bool vertical = event->modifiers().testFlag(Qt::ShiftModifier);
    const QPointF stride =
        (vertical ? QPointF(0, area().height()) : QPointF(area().width(), 0)) / (8 * zoom_);
    switch (event->modifiers().testFlag(Qt::ControlModifier) ? Qt::Key_unknown : event->key()) {
        case Qt::Key_W: look(centre_, zoom_ * 1.4); break;
        case Qt::Key_S: look(centre_, zoom_ / 1.4); break;
        case Qt::Key_A: look(centre_ - stride, zoom_); break;
        case Qt::Key_D: look(centre_ + stride, zoom_); break;
        case Qt::Key_F: look(centre_, 0); break;
        case Qt::Key_Up: selectNeighbour(-1); break;
        case Qt::Key_Down: selectNeighbour(1); break;
        case Qt::Key_Escape: selection_.select({}); break;
        default: event->ignore();
    }
}

}  // namespace arenascope
