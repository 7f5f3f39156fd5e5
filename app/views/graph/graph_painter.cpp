#include "app/views/graph/graph_painter.h"

#include <QFontMetricsF>

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

constexpr double readableZoom = 0.4;

void paintGraphEdge(QPainter& painter, const Theme& theme, const GraphScene& scene,
                    const GraphScene::Edge& edge, const Selection& selection, bool lit) {
    const double zoom = painter.transform().m11();
    const QColor color =
        lit ? colorOf(scene.plan->schedule.buffers[edge.buffer].role) : theme.tint(theme.muted, 0.35);
    const double width = edgeWidth(scene, edge);
    const bool isChosen = edge.buffer == selection.buffer() || edge.buffer == selection.hovered();
    // A hairline is many times quicker to draw than a wide line.
    if (width * zoom < 1.3 && zoom < readableZoom && !isChosen) {
        painter.strokePath(edge.path, QPen(color, 0));
        return;
    }
    const QPointF tip = edge.path.currentPosition();
    QLineF back(tip, edge.path.elementAt(std::max(edge.path.elementCount() - 2, 0)));
    back.setLength(6 + width / 3);
    QPainterPath shaft = edge.path;
    shaft.setElementPositionAt(shaft.elementCount() - 1, back.x2(), back.y2());
    if (isChosen) {
        painter.strokePath(shaft, QPen(edge.buffer == selection.buffer() ? theme.text : theme.muted,
                                       width + 4, Qt::SolidLine, Qt::FlatCap));
    }
    painter.strokePath(shaft, QPen(color, width, Qt::SolidLine, Qt::FlatCap));
    const QPointF side = QPointF(-back.dy(), back.dx()) * (width / 2 + 3) / std::max(back.length(), 1.0);
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({tip, back.p2() + side, back.p2() - side}));
}

void paintEdgeLabel(QPainter& painter, const Theme& theme, const EdgeLabel& label) {
    const TextStyle style{label.lit ? theme.text : theme.muted, 10,
                          label.lit ? QFont::DemiBold : QFont::Normal, Qt::AlignHCenter};
    const QRectF line(label.box.left() - 6, label.box.top(), label.box.width() + 12, 13);
    drawText(painter, line, label.edge->label.front(), style);
    if (label.edge->label.size() > 1) {
        drawText(painter, line.translated(0, label.box.height() - line.height()), label.edge->label.back(),
                 style);
    }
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
                : readable ? (node.tint ? theme.tint(colorOf(*node.tint), 0.16) : theme.bar)
                           : theme.tint(theme.muted, 0.6),
                radius);
    if (readable) {
        strokeRounded(painter, node.box, QPen(current ? theme.accent : theme.tint(theme.muted, 0.5), 1),
                      radius);
        const QRectF line(node.box.left() + 3,
                          node.subtitle.isEmpty() ? node.box.center().y() - 8 : node.box.top() + 5,
                          node.box.width() - 6, 16);
        drawText(
            painter, line,
            QFontMetricsF(fontOf(11, QFont::DemiBold)).elidedText(node.title, Qt::ElideMiddle, line.width()),
            {current ? theme.page : theme.text, node.subtitle.isEmpty() ? 11 : 12, QFont::DemiBold,
             Qt::AlignHCenter});
        drawText(painter, line.translated(0, 14), node.subtitle,
                 {current ? theme.page : theme.muted, 10, QFont::Normal, Qt::AlignHCenter});
    }
}

}  // namespace

void paintGraph(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& visible,
                const Selection& selection, StepIndex step) {
    const bool readable = painter.transform().m11() > readableZoom;
    for (const auto& [lit, edge] : edgesIn(scene, visible, step)) {
        paintGraphEdge(painter, theme, scene, *edge, selection, lit);
    }
    if (readable) {
        for (const EdgeLabel& label : placeEdgeLabels(scene, visible, step)) {
            paintEdgeLabel(painter, theme, label);
        }
    }
    const GraphScene::Node* current = scene.nodeOf(step);
    for (const GraphScene::Node& node : scene.nodes) {
        if (node.box.intersects(visible)) {
            paintGraphNode(painter, theme, node, &node == current, readable);
        }
    }
}

void paintGraphMinimap(QPainter& painter, const Theme& theme, const GraphScene& scene, const QRectF& box,
                       const QRectF& visible) {
    const QRectF frame = box.adjusted(-4, -4, 4, 4);
    fillRounded(painter, frame, theme.page, 4);
    strokeRounded(painter, frame, theme.tint(theme.muted, 0.45), 4);
    const QTransform shrunk =
        QTransform()
            .translate(box.left(), box.top())
            .scale(box.width() / scene.bounds.width(), box.height() / scene.bounds.height())
            .translate(-scene.bounds.left(), -scene.bounds.top());
    for (const GraphScene::Node& node : scene.nodes) {
        const QRectF dot = shrunk.mapRect(node.box);
        painter.fillRect(QRectF(dot.topLeft(), dot.size().expandedTo({1, 1})).toRect(),
                         node.tint ? colorOf(*node.tint) : theme.muted);
    }
    const QRectF shown = shrunk.mapRect(visible) & frame;
    painter.fillRect(shown, translucent(theme.text, 0.1));
    strokeRounded(painter, shown, QPen(theme.text, 1.2), 1);
}

}  // namespace arenascope
