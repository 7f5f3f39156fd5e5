#pragma once

#include "app/document/selection.h"
#include "app/views/graph/graph_scene.h"
#include "app/widgets/canvas.h"

namespace arenascope {

/// The model as a graph. Before a step is chosen it shows the peak.
class GraphView : public Canvas {
public:
    GraphView(const QString& accessibleName, Selection& selection);

    /// Keeps the viewport if the graph has the same extent as the last one.
    void setScene(std::shared_ptr<const GraphScene> scene);
    [[nodiscard]] const std::shared_ptr<const GraphScene>& scene() const { return scene_; }

    /// From the scene's points to the view's.
    [[nodiscard]] QTransform transform() const;
    [[nodiscard]] StepIndex shownStep() const;

    /// Where the minimap is; empty while all of the graph is in sight.
    [[nodiscard]] QRectF minimapBox() const;

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* /*event*/) override { selection_.hover({}); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] const GraphScene::Node* nodeAt(QPointF point) const;
    [[nodiscard]] BufferId bufferAt(QPointF point) const;
    [[nodiscard]] double fittingZoom() const;
    void look(QPointF centre, double zoom);
    void zoomAbout(QPointF point, double factor);
    void bringIntoSight(const GraphScene::Node* node);
    void selectNeighbour(int direction);
    void frame();
    void lookThroughMinimap(QPointF point);

    Selection& selection_;
    std::shared_ptr<const GraphScene> scene_;
    QRectF framed_;  ///< The bounds that the viewport was chosen for.
    QPointF centre_;
    double zoom_ = 1;
    QPointF pressed_;
    bool panning_ = false;
    bool onMinimap_ = false;
};

}  // namespace arenascope
