#include "app/views/graph/graph_layout.h"

#include <QProcess>
#include <QTextStream>

#include "app/views/graph/edge_labels.h"
#include "app/views/graph/graph_rows.h"

namespace arenascope {
namespace {

constexpr double pointsPerInch = 72;

/// Only numbers go to Graphviz, so no name of a model can mean anything to it.
QByteArray dotSource(const GraphScene& scene) {
    std::string source =
        "digraph { rankdir=LR; ranksep=0.85; nodesep=0.42; nslimit=6; mclimit=0.5;\n"
        "node [shape=box, fixedsize=true, height=0.56, label=\"\"]; edge [arrowhead=none];\n";
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        source += fmt::format("{} [width={}];\n", node, scene.nodes[node].step.valid() ? 1.15 : 0.8);
    }
    for (const GraphScene::Edge& edge : scene.edges) {
        source += fmt::format("{} -> {};\n", edge.from, edge.to);
    }
    return QByteArray::fromStdString(source + "}\n");
}

QByteArray runDot(const QByteArray& source, const std::stop_token& stop) {
    constexpr int pollMilliseconds = 40;
    QProcess dot;
    dot.start("dot", {"-Tplain"});
    require(dot.waitForStarted(), "The graph needs the program dot. Install the package graphviz.");
    dot.write(source);
    dot.closeWriteChannel();
    while (dot.state() != QProcess::NotRunning && !dot.waitForFinished(pollMilliseconds)) {
        if (stop.stop_requested()) {
            dot.kill();
        }
    }
    require(dot.exitStatus() == QProcess::NormalExit && dot.exitCode() == 0,
            "Graphviz could not lay out the graph. {}", dot.readAllStandardError().toStdString());
    return dot.readAllStandardOutput();
}

QPointF readDotPoint(QTextStream& words) {
    QPointF inches;
    words >> inches.rx() >> inches.ry();
    return QPointF(inches.x(), -inches.y()) * pointsPerInch;
}

QPainterPath readDotSpline(QTextStream& words) {
    int points = 0;
    words >> points;
    QPainterPath path(readDotPoint(words));
    for (int read = 1; read + 3 <= points; read += 3) {
        const std::array controls{readDotPoint(words), readDotPoint(words), readDotPoint(words)};
        path.cubicTo(controls[0], controls[1], controls[2]);
    }
    return path;
}

/// The lines are "node N x y width height …" and "edge FROM TO count x y …".
void takePlaces(GraphScene& scene, const QByteArray& answer) {
    std::multimap<std::pair<std::size_t, std::size_t>, GraphScene::Edge*> unplaced;
    for (GraphScene::Edge& edge : scene.edges) {
        unplaced.emplace(std::pair(edge.from, edge.to), &edge);
    }
    for (const QByteArray& line : answer.split('\n')) {
        QTextStream words(line);
        QString kind;
        std::pair<std::size_t, std::size_t> ends;
        words >> kind >> ends.first;
        if (kind == "node") {
            const QPointF centre = readDotPoint(words);
            const QPointF half = readDotPoint(words) / 2;
            scene.bounds |= scene.nodes.at(ends.first).box =
                QRectF(centre - half, centre + half).normalized();
        } else if (kind == "edge") {
            words >> ends.second;
            if (const auto edge = unplaced.extract(ends)) {
                edge.mapped()->path = readDotSpline(words);
                scene.bounds |= edge.mapped()->path.controlPointRect();
            }
        }
    }
}

}  // namespace

GraphLayout layOutGraph(GraphScene& scene, const GraphLayout& earlier, const std::stop_token& stop) {
    GraphLayout layout{dotSource(scene)};
    layout.answer = layout.question == earlier.question ? earlier.answer : runDot(layout.question, stop);
    takePlaces(scene, layout.answer);
    wrapIntoRows(scene);
    findLabelPlaces(scene, true);
    return layout;
}

}  // namespace arenascope
