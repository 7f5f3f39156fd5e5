#pragma once

#include <QPointer>

#include "app/views/timeline/plan_view.h"

namespace arenascope {

/// The arena timeline as a widget. Shift-dragging measures a range.
class TimelineView : public PlanView {
    Q_OBJECT

public:
    explicit TimelineView(Selection& selection);

    void setScene(ScenePtr scene) override;

    /// From now on both views have one scale, large enough for either plan, and zoom and pan together.
    void linkTo(TimelineView& other);

    /// Lets the user drag the selected buffer, or move it with Alt+Up and Alt+Down.
    void setMovable(bool movable) { movable_ = movable; }

    [[nodiscard]] Region bounds() const override;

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

    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// The lane beside a point of the address axis, if there are several.
    [[nodiscard]] const Lane* laneNamedAt(QPointF point) const;
    [[nodiscard]] bool canMove(BufferId buffer) const;
    [[nodiscard]] bool grabsSelected(QPointF point) const;
    [[nodiscard]] Bytes draggedOffset(QPointF point) const;

    enum class Gesture : std::int8_t { None, Move, Measure };

    QPointer<TimelineView> linked_;
    bool movable_ = false;
    Gesture gesture_ = Gesture::None;
    QPointF pressed_;
    std::vector<Mark> gestureMarks_;
};

}  // namespace arenascope
