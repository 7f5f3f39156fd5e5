#include "app/widgets/canvas.h"

#include <QHelpEvent>
#include <QToolTip>
#include <QWheelEvent>
#include <cmath>

#include "app/widgets/text.h"

namespace arenascope {

Canvas::Canvas(const QString& accessibleName) {
    setAccessibleName(accessibleName);
    setMouseTracking(true);
}

void Canvas::setPreferredSize(QSizeF points) {
    preferred_ = points;
    updateGeometry();
    update();
}

QPointF Canvas::pointOf(const QSinglePointEvent* event) {
    return event->position() / currentTheme().scale;
}

double Canvas::zoomOf(const QWheelEvent* event) {
    constexpr double perNotch = 1.25;
    return std::pow(perNotch, event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep});
}

bool Canvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), escapedLines(tipAt(QPointF(help->pos()) / currentTheme().scale)),
                       this);
    return true;
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(currentTheme().scale, currentTheme().scale);
    paint(painter, currentTheme());
}

}  // namespace arenascope
