#pragma once

#include "app/views/timeline/timeline_view.h"

namespace arenascope {

/// The whole focused track in a corner of a zoomed timeline, with a frame that can be dragged.
class Minimap : public Canvas {
public:
    explicit Minimap(TimelineView& view);

protected:
    void paint(QPainter& painter, const Theme& theme) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    [[nodiscard]] PlotScale scale() const { return {view_.bounds(), area().adjusted(5, 5, -5, -5)}; }

    TimelineView& view_;
    QImage picture_;
    std::weak_ptr<const TimelineScene> pictured_;
    TrackIndex picturedTrack_;
};

}  // namespace arenascope
