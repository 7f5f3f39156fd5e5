#pragma once

#include "app/document/selection.h"
#include "app/views/graph/graph_scene.h"
#include "app/widgets/drawing.h"

namespace arenascope {

/// An edge is as thick as its bytes.
double edgeWidth(const GraphScene& scene, const GraphScene::Edge& edge);

struct EdgeLabel {
    BufferId buffer;
    QRectF box;
    bool lit = false;
};

/// Labels that touch neither each other nor a node. Lit edges choose first, then level ones; an edge that
/// finds no room, or whose tensor is named close by, goes without.
std::vector<EdgeLabel> placeEdgeLabels(const GraphScene& scene, const QRectF& visible, StepIndex step);

/// Paints what lies in `visible`, in the scene's own points. Tensors that are alive in `step` are lit.
void paintGraph(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& visible,
                const Selection& selection, StepIndex step);

}  // namespace arenascope
