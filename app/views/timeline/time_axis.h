#pragma once

#include "app/document/timeline_scene.h"
#include "app/views/timeline/timeline_overlay.h"
#include "app/widgets/drawing.h"

namespace arenascope {

/// The strips that every view with a time axis has, from the top down.
struct TimeAxisLayout {
    /// `gutter` is the room left of the plot.
    TimeAxisLayout(const QRectF& whole, const TimelineScene& scene, double gutter);

    QRectF phases;  ///< Empty if the plan has only one.
    QRectF steps;
    QRectF orders;  ///< Empty unless the runtime plans in another order than it runs.
    QRectF live;
    QRectF plot;
};

/// Paints all but the plot: live bytes against arena size and budget, step labels, breakpoints and phases.
void paintTimeAxis(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                   const PlotScale& scale, const TimelineScene& scene, const TimelineOverlay& overlay);

/// Faint lines between the steps of the plot, or between groups of them where they are narrow.
void paintStepGrid(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan);

/// Frames the current step, through the live strip and the plot.
void paintCurrentStep(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                      const PlotScale& scale, StepIndex step);

}  // namespace arenascope
