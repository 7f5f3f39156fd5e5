#include "app/views/graph/edge_labels.h"

#include <QLineF>
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "app/widgets/text.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {

namespace {

/// Points along all edges and across all nodes, by the square of a grid that they lie in.
class Obstacles {
public:
    explicit Obstacles(const GraphScene& scene) {
        for (const GraphScene::Edge& edge : scene.edges) {
            for (const QPolygonF& line : edge.path.toSubpathPolygons()) {
                for (qsizetype at = 1; at < line.size(); ++at) {
                    addLine({line[at - 1], line[at]}, edge.buffer);
                }
            }
        }
        for (const GraphScene::Node& node : scene.nodes) {
            forSquares(node.box, [&](Square square) { squares_[square].push_back({node.box, {}}); });
        }
    }

    /// Whether a node touches the box, or an edge of another tensor than `own`, which may be invalid.
    [[nodiscard]] bool touch(const QRectF& box, BufferId own) const {
        bool touches = false;
        forSquares(box, [&](Square square) {
            const auto found = squares_.find(square);
            touches =
                touches ||
                (found != squares_.end() && std::ranges::any_of(found->second, [&](const Obstacle& obstacle) {
                     return (!own.valid() || obstacle.buffer != own) && obstacle.box.intersects(box);
                 }));
        });
        return touches;
    }

private:
    using Square = std::pair<std::int64_t, std::int64_t>;
    struct Obstacle {
        QRectF box;
        BufferId buffer;
    };

    static Square squareOf(QPointF point) {
        constexpr double side = 64;
        return {std::llround(point.x() / side), std::llround(point.y() / side)};
    }

    static void forSquares(const QRectF& box, const std::function<void(Square)>& visit) {
        const Square first = squareOf(box.topLeft());
        const Square last = squareOf(box.bottomRight());
        for (std::int64_t x = first.first; x <= last.first; ++x) {
            for (std::int64_t y = first.second; y <= last.second; ++y) {
                visit({x, y});
            }
        }
    }

    void addLine(const QLineF& line, BufferId buffer) {
        constexpr double spacing = 7;
        const int points = static_cast<int>(line.length() / spacing) + 1;
        for (int at = 0; at < points; ++at) {
            const QPointF point = line.pointAt(static_cast<double>(at) / points);
            squares_[squareOf(point)].push_back({{point, QSizeF(1, 1)}, buffer});
        }
    }

    std::map<Square, std::vector<Obstacle>> squares_;
};

/// The layer's name if there is room for it between two nodes, and otherwise the key.
QStringList nameAndSizeOf(const Plan& plan, BufferId id) {
    constexpr qsizetype mostLetters = 9;
    const Buffer& buffer = plan.schedule.buffers[id];
    const QString label = qText(bufferLabel(plan, id));
    return {label.size() <= mostLetters ? label : qText(buffer.key),
            buffer.storage == Storage::Dynamic ? "unknown" : shortSizeText(buffer.size)};
}

/// Two lines straddle the edge, and one stands beside it. This runs off the UI thread, so the width is a
/// guess.
std::vector<QRectF> placesAlong(const GraphScene& scene, const GraphScene::Edge& edge) {
    constexpr double letterWidth = 5.8;
    constexpr double lineHeight = 13;
    const double thickness = edgeWidth(scene, edge);
    const auto letters = static_cast<double>(std::ranges::max(edge.label, {}, &QString::size).size());
    const bool straddles = edge.label.size() > 1;
    std::vector<QRectF> places;
    for (const double along : {0.5, 0.3, 0.7, 0.15, 0.85}) {
        QRectF box(0, 0, letters * letterWidth + 4, straddles ? 2 * lineHeight + thickness : lineHeight);
        box.moveCenter(edge.path.pointAtPercent(along));
        const double aside = straddles ? 0 : (box.width() + thickness) / 2 + 3;
        places.push_back(box.translated(aside, 0));
        if (!straddles) {
            places.push_back(box.translated(-aside, 0));
            places.push_back(box.translated(-aside, (lineHeight + thickness) / 2));
        }
    }
    return places;
}

}  // namespace

double edgeWidth(const GraphScene& scene, const GraphScene::Edge& edge) {
    const double thickest = scene.trainingNodes.empty() ? 16 : 11;
    const Bytes size = scene.plan->schedule.buffers[edge.buffer].size;
    return std::clamp(thickest * static_cast<double>(size.value) / static_cast<double>(scene.largest.value),
                      1.2, thickest);
}

void findLabelPlaces(GraphScene& scene, bool namesAll) {
    const Obstacles obstacles(scene);
    for (GraphScene::Edge& edge : scene.edges) {
        edge.label = namesAll ? nameAndSizeOf(*scene.plan, edge.buffer) : edge.label;
        if (!edge.label.isEmpty()) {
            edge.labelPlaces = placesAlong(scene, edge);
            std::erase_if(edge.labelPlaces, [&](const QRectF& box) {
                return obstacles.touch(box, edge.label.size() > 1 ? edge.buffer : BufferId());
            });
        }
    }
}

std::vector<EdgeLabel> placeEdgeLabels(const GraphScene& scene, const QRectF& visible, StepIndex step) {
    constexpr double repeatsAfter = 150;
    std::vector<EdgeLabel> wanted;
    for (const GraphScene::Edge& edge : scene.edges) {
        if (std::ranges::any_of(edge.labelPlaces,
                                [&](const QRectF& box) { return box.intersects(visible); })) {
            wanted.push_back({&edge, {}, scene.isAlive(edge, step)});
        }
    }
    std::ranges::stable_sort(wanted, {}, [](const EdgeLabel& label) {
        return std::pair(!label.lit, label.edge->path.controlPointRect().height());
    });
    std::vector<EdgeLabel> labels;
    for (const EdgeLabel& label : wanted) {
        const auto place = std::ranges::find_if(label.edge->labelPlaces, [&](const QRectF& box) {
            return std::ranges::none_of(labels, [&](const EdgeLabel& other) {
                return other.box.intersects(box) ||
                       (other.edge->buffer == label.edge->buffer &&
                        QLineF(other.box.center(), box.center()).length() < repeatsAfter);
            });
        });
        if (place != label.edge->labelPlaces.end()) {
            labels.push_back({label.edge, *place, label.lit});
        }
    }
    return labels;
}

}  // namespace arenascope
