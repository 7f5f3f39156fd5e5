#pragma once

#include <QByteArray>

#include "app/views/graph/graph_scene.h"

namespace arenascope {

/// What Graphviz was asked and what it answered. Another plan of the same model asks the same.
struct GraphLayout {
    QByteArray question;
    QByteArray answer;
};

/// Gives the nodes and edges their places, by running Graphviz's `dot` unless `earlier` has the answer.
/// Stopping ends that process. An InputError says if it is missing or fails.
GraphLayout layOutGraph(GraphScene& scene, const GraphLayout& earlier, const std::stop_token& stop);

}  // namespace arenascope
