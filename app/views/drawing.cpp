#include "app/views/drawing.h"

#include <QFontMetricsF>

namespace arenascope {

double textWidth(const QString& text, const TextStyle& style) {
    return QFontMetricsF(fontOf(style.pixels, style.weight)).horizontalAdvance(text);
}

void drawText(QPainter& painter, const QRectF& box, const QString& text, const TextStyle& style) {
    const QFont font = fontOf(style.pixels, style.weight);
    const QFontMetricsF metrics(font);
    QString shown = text;
    double spare = box.width() - metrics.horizontalAdvance(shown);
    if (spare < -0.5) {
        shown = metrics.elidedText(text, Qt::ElideRight, box.width());
        spare = box.width() - metrics.horizontalAdvance(shown);
    }
    const double indent = style.alignment.testFlag(Qt::AlignRight)     ? spare
                          : style.alignment.testFlag(Qt::AlignHCenter) ? spare / 2
                                                                       : 0;
    painter.setFont(font);
    painter.setPen(style.color);
    painter.drawText(QPointF(box.left() + indent, std::round(box.center().y() + metrics.capHeight() / 2)),
                     shown);
}

void drawTag(QPainter& painter, const Theme& theme, QPointF corner, const QString& text,
             const TextStyle& style) {
    QRectF box(0, 0, textWidth(text, style) + 8, style.pixels + 4);
    if (style.alignment.testFlag(Qt::AlignRight)) {
        box.moveBottomRight(corner);
    } else {
        box.moveBottomLeft(corner);
    }
    fillRounded(painter, box, translucent(theme.page, 0.88), 3);
    drawText(painter, box.adjusted(4, 0, -4, 0), text, style);
}

void fillRounded(QPainter& painter, const QRectF& box, const QBrush& brush, double radius) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(brush);
    painter.drawRoundedRect(box, radius, radius);
}

void strokeRounded(QPainter& painter, const QRectF& box, const QPen& pen, double radius) {
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box, radius, radius);
}

void drawLevel(QPainter& painter, const QRectF& area, double y, const QPen& pen) {
    const double middle = std::round(y) - 0.5;
    painter.setPen(pen);
    painter.drawLine(QPointF(area.left(), middle), QPointF(area.right(), middle));
}

QColor translucent(QColor color, double opacity) {
    color.setAlphaF(static_cast<float>(opacity));
    return color;
}

}  // namespace arenascope
