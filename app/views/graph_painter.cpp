#include "app/views/graph_painter.h"

#include "app/views/wording.h"

namespace arenascope {
namespace {

void paintGraphEdge(QPainter& painter, const Theme& theme, const GraphScene& scene,
                    const GraphScene::Edge& edge, const Selection& selection, bool lit) {
    const double width = std::max(edgeWidth(scene, edge), 1 / painter.transform().m11());
    const auto stroke = [&](const QColor& color, double thickness) {
        painter.strokePath(edge.path, QPen(color, thickness, Qt::SolidLine, Qt::RoundCap));
    };
    if (edge.buffer == selection.buffer() || edge.buffer == selection.hovered()) {
        stroke(edge.buffer == selection.buffer() ? theme.text : theme.muted, width + 4);
    }
    stroke(
        lit ? Theme::colorOf(scene.plan->schedule.buffers[edge.buffer].role) : theme.tint(theme.muted, 0.35),
        width);
}

void paintEdgeLabel(QPainter& painter, const Theme& theme, const GraphScene& scene,
                    const GraphScene::Edge& edge, bool lit) {
    const Buffer& buffer = scene.plan->schedule.buffers[edge.buffer];
    const QPointF middle = edge.path.pointAtPercent(0.5);
    const double clear = edgeWidth(scene, edge) / 2 + 2;
    const TextStyle style{lit ? theme.text : theme.muted, 10, lit ? QFont::DemiBold : QFont::Normal,
                          Qt::AlignHCenter};
    drawText(painter, {middle.x() - 30, middle.y() - clear - 12, 60, 12}, qText(buffer.key), style);
    drawText(painter, {middle.x() - 30, middle.y() + clear, 60, 12},
             buffer.storage == Storage::Dynamic ? "unknown" : shortSizeText(buffer.size), style);
}

void paintGraphNode(QPainter& painter, const Theme& theme, const GraphScene::Node& node, bool current,
                    bool readable) {
    const double radius = node.step.valid() ? 7 : node.box.height() / 2;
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

void paintGraph(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& visible,
                const Selection& selection, StepIndex step) {
    const bool readable = painter.transform().m11() > 0.4;
    std::vector<std::pair<bool, const GraphScene::Edge*>> shown;
    for (const GraphScene::Edge& edge : scene.edges) {
        if (edge.path.controlPointRect().adjusted(-30, -30, 30, 30).intersects(visible)) {
            shown.emplace_back(scene.isAlive(edge, step), &edge);
        }
    }
    std::ranges::sort(shown);  // The lit ones go on top.
    for (const auto& [lit, edge] : shown) {
        paintGraphEdge(painter, theme, scene, *edge, selection, lit);
    }
    for (const auto& [lit, edge] : shown) {
        if (readable) {
            paintEdgeLabel(painter, theme, scene, *edge, lit);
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
