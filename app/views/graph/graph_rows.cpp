#include "app/views/graph/graph_rows.h"

#include <cmath>
#include <set>

namespace arenascope {
namespace {

constexpr double rowGap = 52;
constexpr double laneGap = 9;            // Between edges that run back side by side.
constexpr double shortestLastRow = 200;  // So that the output does not stand alone.
constexpr std::ptrdiff_t mostCrossing = 4;

/// Where the rows end: between two columns of nodes, where few edges cross, about `rowWidth` apart.
std::vector<double> rowBreaks(const GraphScene& scene, double rowWidth) {
    std::set<double> columns;
    for (const GraphScene::Node& node : scene.nodes) {
        columns.insert(std::round(node.box.center().x()));
    }
    std::vector<double> breaks;
    double start = scene.bounds.left();
    std::optional<std::pair<std::ptrdiff_t, double>> best;
    for (const double column : columns) {
        const double after = column + 1;
        const auto crossing = std::ranges::count_if(scene.edges, [&](const GraphScene::Edge& edge) {
            return (scene.nodes[edge.from].box.center().x() < after) !=
                   (scene.nodes[edge.to].box.center().x() < after);
        });
        if (best && after - start > rowWidth) {
            start = breaks.emplace_back(best->second);
            best.reset();
        }
        if (after - start > 0.7 * rowWidth && *columns.rbegin() - column > shortestLastRow &&
            crossing <= (best ? best->first : mostCrossing)) {
            best = {crossing, after};
        }
    }
    return breaks;
}

struct Row {
    QRectF bounds;
    QPointF shift;
    int lanesOut = 0;
    int lanesIn = 0;
};

/// Out to the right of its row, back through the gap below it, and in from the left.
QPainterPath pathBetweenRows(const GraphScene::Node& from, const GraphScene::Node& to, Row& source,
                             Row& target) {
    constexpr double margin = 26;
    const double out = laneGap * (source.lanesOut++ % mostCrossing);
    const double right = source.bounds.right() + margin + out;
    const double between = source.bounds.bottom() + rowGap / 3 + out;
    const double left = -margin - laneGap * (target.lanesIn++ % mostCrossing);
    // A node in the middle of its row is left or reached straight down, since others lie beside it.
    const bool isLast = from.box.right() > source.bounds.right() - margin;
    const bool isFirst = to.box.left() < margin;
    QPainterPath path(isLast ? QPointF(from.box.right(), from.box.center().y())
                             : QPointF(from.box.center().x(), from.box.bottom()));
    if (isLast) {
        path.lineTo(right, from.box.center().y());
    }
    path.lineTo(path.currentPosition().x(), between);
    path.lineTo(isFirst ? left : to.box.center().x(), between);
    path.lineTo(path.currentPosition().x(), isFirst ? to.box.center().y() : to.box.top());
    if (isFirst) {
        path.lineTo(to.box.left(), to.box.center().y());
    }
    return path;
}

}  // namespace

void wrapIntoRows(GraphScene& scene) {
    // A row that can be read without zooming in a usual window. More rows than fit are scrolled to.
    constexpr double leastRowWidth = 1050;
    const std::vector<double> breaks = rowBreaks(scene, std::max(leastRowWidth, 2.5 * scene.bounds.height()));
    std::vector<Row> rows(breaks.size() + 1);
    std::vector<std::size_t> rowOfNode;
    for (const GraphScene::Node& node : scene.nodes) {
        rowOfNode.push_back(std::ranges::upper_bound(breaks, node.box.center().x()) - breaks.begin());
        rows[rowOfNode.back()].bounds |= node.box;
    }
    for (const GraphScene::Edge& edge : scene.edges) {
        if (rowOfNode[edge.from] == rowOfNode[edge.to]) {
            rows[rowOfNode[edge.from]].bounds |= edge.path.controlPointRect();
        }
    }
    scene.bounds = {};
    for (double top = 0; Row & row : rows) {
        row.shift = QPointF(0, top) - row.bounds.topLeft();
        row.bounds.translate(row.shift);
        top = row.bounds.bottom() + rowGap + laneGap;
        scene.bounds |= row.bounds;
    }
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        scene.nodes[node].box.translate(rows[rowOfNode[node]].shift);
    }
    for (GraphScene::Edge& edge : scene.edges) {
        Row& source = rows[rowOfNode[edge.from]];
        Row& target = rows[rowOfNode[edge.to]];
        edge.path = &source == &target
                        ? edge.path.translated(source.shift)
                        : pathBetweenRows(scene.nodes[edge.from], scene.nodes[edge.to], source, target);
        scene.bounds |= edge.path.controlPointRect();
    }
}

}  // namespace arenascope
