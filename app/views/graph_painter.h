#pragma once

#include "app/views/drawing.h"
#include "app/views/graph_scene.h"
#include "app/views/selection.h"

namespace arenascope {

/// An edge is as thick as its bytes.
double edgeWidth(const GraphScene& scene, const GraphScene::Edge& edge);

/// Paints what lies in `visible`, in the scene's own points. Tensors that are alive in `step` are lit.
void paintGraph(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& visible,
                const Selection& selection, StepIndex step);

}  // namespace arenascope
