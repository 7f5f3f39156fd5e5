#pragma once

#include <QTabWidget>

#include "app/document/timeline_scene.h"
#include "app/widgets/canvas.h"

namespace arenascope {

/// A swatch and a name for each colour that the scene uses, right-aligned in `area`; as many as fit.
void paintLegend(QPainter& painter, const Theme& theme, const QRectF& area, const TimelineScene& scene);

/// The roles' colours, in whatever room is left beside the tabs.
class Legend : public Canvas {
public:
    explicit Legend(QTabWidget& tabs);

    void setScene(ScenePtr scene);

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QTabWidget& tabs_;
    ScenePtr scene_;
};

}  // namespace arenascope
