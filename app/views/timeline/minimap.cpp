#include "app/views/timeline/minimap.h"

#include <QMouseEvent>

#include "app/views/timeline/block_raster.h"

namespace arenascope {

Minimap::Minimap(TimelineView& view) : Canvas("Minimap"), view_(view) {
    setParent(&view);
    setPreferredSize({170, 64});
    setCursor(Qt::PointingHandCursor);
    hide();
    view.installEventFilter(this);
    connect(&view, &PlanView::viewportChanged, this, &Minimap::follow);
}

void Minimap::follow() {
    setVisible(view_.scene() && view_.scene()->tracks.has(view_.focusedTrack()) &&
               view_.viewport() != view_.bounds());
    if (view_.scene()) {
        const QPoint corner =
            ((view_.tracks().axis.plot.topRight() + QPointF(-4, 6)) * currentTheme().scale).toPoint();
        setGeometry({corner - QPoint(sizeHint().width(), 0), sizeHint()});
        update();
    }
}

bool Minimap::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::StyleChange) {
        pictured_.reset();
        follow();
    }
    return false;
}

void Minimap::paint(QPainter& painter, const Theme& theme) {
    const PlotScale whole = scale();
    if (const ScenePtr& scene = view_.scene();
        pictured_.lock() != scene || picturedTrack_ != view_.focusedTrack()) {
        picturedTrack_ = view_.focusedTrack();
        BlockRaster raster(theme, whole, painter.deviceTransform().m11(), *scene->plan);
        scene->tracks[picturedTrack_].blocks.visit(whole.viewport(),
                                                   {1 / whole.stepWidth(), 1 / whole.byteHeight()},
                                                   [&](std::span<const DrawnBlock> blocks) {
                                                       raster.draw(blocks);
                                                       return true;
                                                   });
        picture_ = raster.image();
        pictured_ = scene;
    }
    fillRounded(painter, area(), theme.page, 6);
    strokeRounded(painter, area().adjusted(0.5, 0.5, -0.5, -0.5), theme.tint(theme.muted, 0.45), 6);
    painter.drawImage(whole.area(), picture_);
    const QRectF frame = whole.rectOf(view_.viewport()).adjusted(-1, -1, 1, 1);
    painter.fillRect(frame, translucent(theme.text, 0.1));
    strokeRounded(painter, frame, QPen(theme.text, 1.2), 1);
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton)) {
        const QPointF point = pointOf(event);
        const auto [time, address] = view_.viewport();
        view_.setViewport({time.shifted(scale().timeAt(point.x()) - time.middle()),
                           address.shifted(scale().addressAt(point.y()) - address.middle())});
    }
}

}  // namespace arenascope
