#pragma once

#include <QSinglePointEvent>
#include <QWidget>

#include "app/widgets/drawing.h"

namespace arenascope {

/// A widget that paints itself in points, which the theme's scale turns into pixels.
class Canvas : public QWidget {
public:
    explicit Canvas(const QString& accessibleName);

    [[nodiscard]] QSize sizeHint() const override { return (preferred_ * currentTheme().scale).toSize(); }

protected:
    virtual void paint(QPainter& painter, const Theme& theme) = 0;

    /// Lines for the tool tip at a point; the first is its title.
    [[nodiscard]] virtual QStringList tipAt(QPointF /*point*/) const { return {}; }

    void setPreferredSize(QSizeF points);
    [[nodiscard]] QRectF area() const { return {{}, QSizeF(size()) / currentTheme().scale}; }
    [[nodiscard]] static QPointF pointOf(const QSinglePointEvent* event);

    /// How much closer a turn of the wheel brings the view.
    [[nodiscard]] static double zoomOf(const QWheelEvent* event);
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QSizeF preferred_{200, 100};
};

}  // namespace arenascope
