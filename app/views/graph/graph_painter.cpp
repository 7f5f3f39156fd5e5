#include "app/views/graph/graph_painter.h"

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

void paintGraphEdge(QPainter& painter, const Theme& theme, const GraphScene& scene,
                    const GraphScene::Edge& edge, const Selection& selection, bool lit) {
    const double width = std::max(edgeWidth(scene, edge), 1 / painter.transform().m11());
    const auto stroke = [&](const QColor& color, double thickness) {
        painter.strokePath(edge.path, QPen(color, thickness, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    };
    if (edge.buffer == selection.buffer() || edge.buffer == selection.hovered()) {
        stroke(edge.buffer == selection.buffer() ? theme.text : theme.muted, width + 4);
    }
    stroke(lit ? colorOf(scene.plan->schedule.buffers[edge.buffer].role) : theme.tint(theme.muted, 0.35),
           width);
}

TextStyle edgeLabelStyle(const Theme& theme, bool lit) {
    return {lit ? theme.text : theme.muted, 10, lit ? QFont::DemiBold : QFont::Normal, Qt::AlignHCenter};
}

QString edgeSizeText(const Buffer& buffer) {
    return buffer.storage == Storage::Dynamic ? "unknown" : shortSizeText(buffer.size);
}

/// The layer's name if there is room for it between two nodes, and otherwise the key.
QString edgeName(const Plan& plan, BufferId buffer) {
    constexpr qsizetype mostLetters = 9;
    const QString label = qText(bufferLabel(plan, buffer));
    return label.size() <= mostLetters ? label : qText(plan.schedule.buffers[buffer].key);
}

/// The name above the edge and the size below it, at `along` (0 to 1) of its length.
QRectF edgeLabelBox(const GraphScene& scene, const GraphScene::Edge& edge, double along) {
    const Buffer& buffer = scene.plan->schedule.buffers[edge.buffer];
    const TextStyle widest = edgeLabelStyle({}, true);
    const QPointF middle = edge.path.pointAtPercent(along);
    const QPointF clear(0, edgeWidth(scene, edge) / 2 + 0.5);
    const QRectF size = tagBox(middle + clear, edgeSizeText(buffer), widest);
    return tagBox(middle - clear, edgeName(*scene.plan, edge.buffer), widest) |
           size.translated(0, size.height());
}

void paintEdgeLabel(QPainter& painter, const Theme& theme, const Plan& plan, const EdgeLabel& label) {
    const Buffer& buffer = plan.schedule.buffers[label.buffer];
    const TextStyle style = edgeLabelStyle(theme, label.lit);
    const double x = label.box.center().x();
    drawTag(painter, theme, {x, label.box.top() + tagBox({}, {}, style).height()},
            edgeName(plan, label.buffer), style);
    drawTag(painter, theme, {x, label.box.bottom()}, edgeSizeText(buffer), style);
}

/// The lit ones come last.
std::vector<std::pair<bool, const GraphScene::Edge*>> edgesIn(const GraphScene& scene, const QRectF& visible,
                                                              StepIndex step) {
    std::vector<std::pair<bool, const GraphScene::Edge*>> shown;
    for (const GraphScene::Edge& edge : scene.edges) {
        if (edge.path.controlPointRect().adjusted(-30, -30, 30, 30).intersects(visible)) {
            shown.emplace_back(scene.isAlive(edge, step), &edge);
        }
    }
    std::ranges::sort(shown);
    return shown;
}

void paintGraphNode(QPainter& painter, const Theme& theme, const GraphScene::Node& node, bool current,
                    bool readable) {
    const double radius = node.step.valid() ? 7 : node.box.height() / 2;
    if (node.isFold) {
        strokeRounded(painter, node.box.adjusted(-4, -4, 4, 4), QPen(theme.muted, 1, Qt::DashLine),
                      radius + 4);
    }
    fillRounded(painter, node.box,
                current    ? theme.accent
                : readable ? theme.bar
                           : theme.tint(theme.muted, 0.6),
                radius);
    if (readable) {
        strokeRounded(painter, node.box, QPen(current ? theme.accent : theme.tint(theme.muted, 0.5), 1),
                      radius);
        const QRectF line(node.box.left() + 3, node.box.top() + 5, node.box.width() - 6, 16);
        drawText(painter, line, node.title,
                 {current ? theme.page : theme.text, 12, QFont::DemiBold, Qt::AlignHCenter});
        drawText(painter, line.translated(0, 14), node.subtitle,
                 {current ? theme.page : theme.muted, 10, QFont::Normal, Qt::AlignHCenter});
    }
}

}  // namespace

double edgeWidth(const GraphScene& scene, const GraphScene::Edge& edge) {
    constexpr double thickest = 16;
    const Bytes size = scene.plan->schedule.buffers[edge.buffer].size;
    return std::max(thickest * static_cast<double>(size.value) / static_cast<double>(scene.largest.value),
                    1.2);
}

std::vector<EdgeLabel> placeEdgeLabels(const GraphScene& scene, const QRectF& visible, StepIndex step) {
    constexpr double repeatsAfter = 150;
    auto edges = edgesIn(scene, visible, step);
    std::ranges::stable_sort(edges, {}, [](const auto& shown) {
        return std::pair(!shown.first, shown.second->path.controlPointRect().height());
    });
    std::vector<EdgeLabel> labels;
    for (const auto& [lit, edge] : edges) {
        for (const double along : {0.5, 0.3, 0.7}) {
            const EdgeLabel label{edge->buffer, edgeLabelBox(scene, *edge, along), lit};
            const auto rulesOut = [&](const EdgeLabel& other) {
                return other.box.intersects(label.box) ||
                       (other.buffer == label.buffer &&
                        QLineF(other.box.center(), label.box.center()).length() < repeatsAfter);
            };
            const auto hides = [&](const GraphScene::Node& node) { return node.box.intersects(label.box); };
            if (std::ranges::none_of(labels, rulesOut) && std::ranges::none_of(scene.nodes, hides)) {
                labels.push_back(label);
                break;
            }
        }
    }
    return labels;
}

void paintGraph(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& visible,
                const Selection& selection, StepIndex step) {
    const bool readable = painter.transform().m11() > 0.4;
    for (const auto& [lit, edge] : edgesIn(scene, visible, step)) {
        paintGraphEdge(painter, theme, scene, *edge, selection, lit);
    }
    if (readable) {
        for (const EdgeLabel& label : placeEdgeLabels(scene, visible, step)) {
            paintEdgeLabel(painter, theme, *scene.plan, label);
        }
    }
    const GraphScene::Node* current = scene.nodeOf(step);
    for (const GraphScene::Node& node : scene.nodes) {
        if (node.box.intersects(visible)) {
            paintGraphNode(painter, theme, node, &node == current, readable);
        }
    }
}

}  // namespace arenascope
