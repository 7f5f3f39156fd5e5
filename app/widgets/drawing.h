#pragma once

#include <QPainter>

#include "app/widgets/theme.h"

namespace arenascope {

struct TextStyle {
    QColor color;
    int pixels = 11;
    QFont::Weight weight = QFont::Normal;
    Qt::Alignment alignment = Qt::AlignLeft;
};

double textWidth(const QString& text, const TextStyle& style);

/// One line that is known to fit, from the middle of its left end. It spares measuring the text again.
void drawTextAt(QPainter& painter, QPointF left, const QString& text, const TextStyle& style);

/// One line, centred in the height of `box` and shortened to its width.
void drawText(QPainter& painter, const QRectF& box, const QString& text, const TextStyle& style);

/// Text on a patch of the page's colour, which stays readable over blocks. `foot` is the left, middle or
/// right of its bottom, as the style aligns it.
void drawTag(QPainter& painter, const Theme& theme, QPointF foot, const QString& text,
             const TextStyle& style);
QRectF tagBox(QPointF foot, const QString& text, const TextStyle& style);

void fillRounded(QPainter& painter, const QRectF& box, const QBrush& brush, double radius);
void strokeRounded(QPainter& painter, const QRectF& box, const QPen& pen, double radius);

/// A sharp line across `area` at the height `y`.
void drawLevel(QPainter& painter, const QRectF& area, double y, const QColor& color);
void drawDashedLevel(QPainter& painter, const QRectF& area, double y, const QPen& pen);

QColor translucent(QColor color, double opacity);

/// Restores the painter's state at the end of the scope.
class SavedPainter {
public:
    explicit SavedPainter(QPainter& painter) : painter_(painter) { painter_.save(); }
    SavedPainter(QPainter& painter, const QRectF& clip) : SavedPainter(painter) {
        painter_.setClipRect(clip.toAlignedRect(), Qt::IntersectClip);
    }
    SavedPainter(const SavedPainter&) = delete;
    SavedPainter& operator=(const SavedPainter&) = delete;
    ~SavedPainter() { painter_.restore(); }

private:
    QPainter& painter_;
};

}  // namespace arenascope
