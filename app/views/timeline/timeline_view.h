#pragma once

#include <QPointer>

#include "app/views/timeline/plan_view.h"
#include "app/views/timeline/track_layout.h"

namespace arenascope {

/// The timeline as a widget: a row for each track, on one time axis. Its viewport's addresses are those of
/// the focused track. Shift-dragging measures a range.
class TimelineView : public PlanView {
    Q_OBJECT

public:
    explicit TimelineView(Selection& selection);

    void setScene(ScenePtr scene) override;

    /// From now on both views have one scale, large enough for either plan, and zoom and pan together.
    void linkTo(TimelineView& other);

    /// Lets the user drag the selected buffer, or move it with Alt+Up and Alt+Down.
    void setMovable(bool movable) { movable_ = movable; }

    void fit() override;

    [[nodiscard]] Region bounds() const override;
    [[nodiscard]] PlotScale scale() const override { return scaleOf(focused_); }
    [[nodiscard]] TrackIndex focusedTrack() const { return focused_; }

    // These two are only for a view with a scene.
    [[nodiscard]] TimelineLayout tracks() const;
    [[nodiscard]] PlotScale scaleOf(TrackIndex track) const;

signals:
    /// The view does not change: its owner makes a plan with that offset, and shows it.
    void bufferMoved(arenascope::BufferId buffer, arenascope::Bytes offset);

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] TimeAxisLayout layout() const override;
    [[nodiscard]] std::optional<Region> regionOf(BufferId buffer) const override;
    [[nodiscard]] BufferId bufferAt(QPointF point) const override;
    [[nodiscard]] BufferId neighbour(int direction) const override;
    [[nodiscard]] QStringList tipAt(QPointF point) const override;

    void reveal() override;

    void wheelEvent(QWheelEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void matchScaleOfLinked();
    void focusOn(TrackIndex track);
    void scrollTo(TrackIndex track);
    /// Acts on a heading, a pin or the lower edge of a row. False if the point is on none.
    bool pressHeading(QPointF point);
    bool pressTrackKey(int key);
    /// The open row whose lower edge, left of the plot, is at the point.
    [[nodiscard]] TrackIndex edgeAt(QPointF point) const;
    void resizeFocused(double height);
    [[nodiscard]] bool canMove(BufferId buffer) const;
    [[nodiscard]] bool grabsSelected(QPointF point) const;
    [[nodiscard]] Bytes draggedOffset(QPointF point) const;

    enum class Gesture : std::int8_t { None, Move, Measure, Resize };

    TrackStates states_;
    TrackIndex focused_{0};
    QPointer<TimelineView> linked_;
    bool movable_ = false;
    Gesture gesture_ = Gesture::None;
    QPointF pressed_;
    std::vector<Mark> gestureMarks_;
};

}  // namespace arenascope
