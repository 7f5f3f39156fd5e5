#pragma once

#include "app/views/timeline/plan_view.h"

namespace arenascope {

/// A row for each buffer, in the order in which their lifetimes begin. Its vertical axis counts rows.
class LifetimeView : public PlanView {
public:
    explicit LifetimeView(Selection& selection);

    void setScene(ScenePtr scene) override;

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    [[nodiscard]] TimeAxisLayout layout() const override;
    [[nodiscard]] Region bounds() const override;
    [[nodiscard]] Region constrained(const Region& viewport) const override;
    [[nodiscard]] std::optional<Region> regionOf(BufferId buffer) const override;
    [[nodiscard]] BufferId bufferAt(QPointF point) const override;
    [[nodiscard]] BufferId neighbour(int direction) const override;

    /// Over the names it scrolls; elsewhere it zooms time.
    void wheelEvent(QWheelEvent* event) override;

private:
    void paintRow(QPainter& painter, const Theme& theme, const PlotScale& scale, BufferId buffer,
                  const TimelineOverlay& overlay) const;
    void paintScrollMark(QPainter& painter, const Theme& theme) const;

    std::vector<BufferId> rows_;
    IndexedVector<BufferId, std::int32_t> rowOf_;
};

}  // namespace arenascope
