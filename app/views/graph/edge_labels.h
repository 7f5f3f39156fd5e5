#pragma once

#include "app/views/graph/graph_scene.h"

namespace arenascope {

/// An edge is as thick as its bytes.
double edgeWidth(const GraphScene& scene, const GraphScene::Edge& edge);

/// Finds where each edge's label could stand, once the graph is laid out. An edge without a label gets its
/// tensor's name and size if `namesAll` is set.
void findLabelPlaces(GraphScene& scene, bool namesAll);

struct EdgeLabel {
    const GraphScene::Edge* edge = nullptr;
    QRectF box;
    bool lit = false;
};

/// Labels that do not touch each other. Lit edges choose first, then level ones; an edge that finds no room,
/// or whose tensor is named close by, goes without.
std::vector<EdgeLabel> placeEdgeLabels(const GraphScene& scene, const QRectF& visible, StepIndex step);

}  // namespace arenascope
