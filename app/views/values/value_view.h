#pragma once

#include "app/views/values/value_grid.h"
#include "app/widgets/canvas.h"

namespace arenascope {

/// A heat map of one plane, beside the histogram and the statistics of all.
class ValueView : public Canvas {
public:
    ValueView();

    void setValues(ValueGridPtr grid, int plane);

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;

private:
    [[nodiscard]] QRectF mapArea() const;

    ValueGridPtr grid_;
    int plane_ = 0;
    QImage map_;
};

}  // namespace arenascope
