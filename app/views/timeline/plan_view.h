#pragma once

#include "app/document/selection.h"
#include "app/views/timeline/time_axis.h"
#include "app/widgets/canvas.h"
#include "core/workflows/sandbox/sketch.h"

namespace arenascope {

/// A view with steps on its horizontal axis. It zooms, pans, hovers and selects; a subclass lays out and
/// paints.
class PlanView : public Canvas {
    Q_OBJECT

public:
    PlanView(const QString& accessibleName, Selection& selection);

    /// Keeps the viewport if the user has zoomed in and the new plan has as many steps.
    virtual void setScene(ScenePtr scene);
    [[nodiscard]] const ScenePtr& scene() const { return scene_; }

    [[nodiscard]] Region viewport() const { return constrained(zoomed_.value_or(bounds())); }
    void setViewport(const Region& viewport);
    virtual void fit();
    void zoom(double timeFactor, double addressFactor, QPointF anchor);

    /// Changes what is drawn over the plan. Selection, hover and step come from the Selection.
    void editOverlay(const std::function<void(TimelineOverlay&)>& edit);

    /// Only for a view with a scene.
    [[nodiscard]] virtual PlotScale scale() const { return {viewport(), layout().plot}; }

    /// The step under the pointer; invalid if that is elsewhere.
    [[nodiscard]] StepIndex pointedStep() const;

    /// Lets the user drag the ends of lifetimes.
    void setStretchable(bool stretchable) { stretchable_ = stretchable; }

signals:
    void viewportChanged();

    /// The view does not change: its owner edits what is planned.
    void lifetimeDragged(arenascope::BufferId buffer, arenascope::LifetimeEnd end,
                         arenascope::StepIndex step);

protected:
    [[nodiscard]] virtual TimeAxisLayout layout() const = 0;
    [[nodiscard]] virtual Region bounds() const = 0;
    [[nodiscard]] virtual Region constrained(const Region& viewport) const;
    [[nodiscard]] virtual std::optional<Region> regionOf(BufferId buffer) const = 0;
    [[nodiscard]] virtual BufferId bufferAt(QPointF point) const = 0;

    /// The next buffer upwards (1) or downwards (-1) from the selected one.
    [[nodiscard]] virtual BufferId neighbour(int direction) const = 0;

    [[nodiscard]] Selection& selection() const { return selection_; }
    [[nodiscard]] TimelineOverlay overlay() const;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;
    void pan(QPointF points);

    /// Brings the selected buffer into sight.
    virtual void reveal();

    /// The end of a lifetime that can be dragged from this point.
    [[nodiscard]] std::optional<LifetimeEnd> lifetimeEndAt(QPointF point) const;

    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void followStep();
    void scrubTo(QPointF point);
    [[nodiscard]] StepIndex stretchedTo() const;

    enum class Drag : std::int8_t { None, Undecided, Pan, Scrub, Stretch };

    Selection& selection_;
    ScenePtr scene_;
    TimelineOverlay overlay_;
    std::optional<Region> zoomed_;  ///< Nothing while the view fits the whole plan.
    Drag drag_ = Drag::None;
    bool stretchable_ = false;
    LifetimeEnd stretchedEnd_ = LifetimeEnd::Last;
    QPointF dragged_;
    std::optional<QPointF> pointer_;
};

}  // namespace arenascope
