#include "app/widgets/drawing.h"

#include <QFontMetricsF>

namespace arenascope {
namespace {

constexpr double tagPadding = 3;

/// How much of the spare width goes before a text.
double shareBefore(Qt::Alignment alignment) {
    return alignment.testFlag(Qt::AlignRight) ? 1 : alignment.testFlag(Qt::AlignHCenter) ? 0.5 : 0;
}

}  // namespace

double textWidth(const QString& text, const TextStyle& style) {
    return QFontMetricsF(fontOf(style.pixels, style.weight)).horizontalAdvance(text);
}

void drawTextAt(QPainter& painter, QPointF left, const QString& text, const TextStyle& style) {
    const QFont font = fontOf(style.pixels, style.weight);
    painter.setFont(font);
    painter.setPen(style.color);
    painter.drawText(QPointF(left.x(), std::round(left.y() + QFontMetricsF(font).capHeight() / 2)), text);
}

void drawText(QPainter& painter, const QRectF& box, const QString& text, const TextStyle& style) {
    QString shown = text;
    double spare = box.width() - textWidth(shown, style);
    if (spare < -0.5) {
        shown =
            QFontMetricsF(fontOf(style.pixels, style.weight)).elidedText(text, Qt::ElideRight, box.width());
        spare = box.width() - textWidth(shown, style);
    }
    drawTextAt(painter, {box.left() + spare * shareBefore(style.alignment), box.center().y()}, shown, style);
}

QRectF tagBox(QPointF foot, const QString& text, const TextStyle& style) {
    const QSizeF size(textWidth(text, style) + 2 * tagPadding, style.pixels + 4);
    return {foot - QPointF(size.width() * shareBefore(style.alignment), size.height()), size};
}

void drawTag(QPainter& painter, const Theme& theme, QPointF foot, const QString& text,
             const TextStyle& style) {
    const QRectF box = tagBox(foot, text, style);
    fillRounded(painter, box, translucent(theme.page, 0.88), 3);
    drawTextAt(painter, {box.left() + tagPadding, box.center().y()}, text, style);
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

// Qt blends a thin antialiased line pixel by pixel, which for a grid costs more than all the buffers do.
void drawLevel(QPainter& painter, const QRectF& area, double y, const QColor& color) {
    painter.fillRect(QRectF(area.left(), std::round(y) - 1, area.width(), 1), color);
}

void drawDashedLevel(QPainter& painter, const QRectF& area, double y, const QPen& pen) {
    const double middle = std::round(y) - 0.5;
    painter.setPen(pen);
    painter.drawLine(QPointF(area.left(), middle), QPointF(area.right(), middle));
}

QColor translucent(QColor color, double opacity) {
    color.setAlphaF(static_cast<float>(opacity));
    return color;
}

}  // namespace arenascope
