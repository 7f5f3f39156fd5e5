#pragma once

#include "app/document/selection.h"
#include "app/views/graph/edge_labels.h"
#include "app/views/graph/graph_scene.h"
#include "app/widgets/drawing.h"

namespace arenascope {

/// Paints what lies in `visible`, in the scene's own points. Tensors that are alive in `step` are lit.
void paintGraph(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& visible,
                const Selection& selection, StepIndex step);

/// The whole graph as dots in `box`, with a frame around `visible`.
void paintGraphMinimap(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& box,
                       const QRectF& visible);

}  // namespace arenascope
