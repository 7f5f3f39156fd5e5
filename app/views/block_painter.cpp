#include "app/views/block_painter.h"

#include <QPaintEngine>

#include "app/document/wording.h"
#include "app/views/block_raster.h"
#include "app/views/role_colors.h"
#include "core/planning/views.h"

namespace arenascope {
namespace {

constexpr std::size_t mostShapesOnScreen = 900;
constexpr std::size_t mostShapesInDocuments = 20'000;
constexpr std::size_t mostBlockLabels = 250;

QColor waitingColor(const Theme& theme, Role role) {
    return theme.tint(colorOf(role), theme.dark ? 0.4 : 0.36);
}

/// On whole pixels, with a gap to its neighbours where there is room, and never too thin to see.
QRectF shapeOf(const PlotScale& scale, const Region& region) {
    const QRectF exact = scale.rectOf(region);
    const auto length = [](double from, double to) {
        const double pixels = std::round(to) - std::round(from);
        const double gap = pixels > 24 ? 2 : 1;
        return std::max(pixels > 3 ? pixels - gap : pixels, 1.0);
    };
    const double height = length(exact.top(), exact.bottom());
    return {std::round(exact.left()), std::round(exact.bottom()) - height,
            length(exact.left(), exact.right()), height};
}

void fillShape(QPainter& painter, const QRectF& shape, const QColor& color) {
    if (shape.width() < 9 || shape.height() < 6) {
        painter.fillRect(shape, color);
    } else {
        fillRounded(painter, shape, color, 2.5);
    }
}

/// In the step that they share, the input is drawn shrinking as its rows are read, and the output growing as
/// its rows are written. The overlap is safe because the two never touch.
void paintOverlap(QPainter& painter, const Theme& theme, const PlotScale& scale, const DrawnBlock& block,
                  bool grows) {
    const double step = grows ? block.region.time.begin : block.region.time.end - 1;
    const double left = std::round(scale.xOf(step));
    const double right = std::round(scale.xOf(step + 1)) - 1;
    const double top = scale.yOf(block.region.address.end) + 1;
    const double bottom = scale.yOf(block.region.address.begin);
    painter.setPen(QPen(theme.page, scale.stepWidth() > 8 ? 0.8 : 0.01));
    painter.setBrush(colorOf(block.role));
    painter.drawPolygon(
        QPolygonF({{left, bottom}, {right, top}, grows ? QPointF(right, bottom) : QPointF(left, top)}));
    // The outline must not cut the wedge off from the rest of its buffer.
    if (block.region.time.length() > 1 && scale.stepWidth() > 8) {
        const double joint = grows ? right + 1 : left;
        painter.fillRect(QRectF(joint - 3, top + 1, 4, bottom - top - 1), colorOf(block.role));
    }
}

/// The block less the steps that paintOverlap draws.
DrawnBlock withoutOverlaps(const TimelineScene& scene, DrawnBlock block) {
    block.region.time.begin += scene.plan->overlaps[block.buffer].valid() ? 1 : 0;
    block.region.time.end -= scene.grownInto.contains(block.buffer) ? 1 : 0;
    return block;
}

void paintPlaced(QPainter& painter, const Theme& theme, const PlotScale& scale, const TimelineScene& scene,
                 const DrawnBlock& block) {
    const DrawnBlock plain = withoutOverlaps(scene, block);
    if (plain.region.time.length() > 0) {
        paintLife(painter, theme, scale, *scene.plan, plain);
    }
    // A view lies on the buffers whose bytes it takes over, and would vanish in them without an outline.
    if (const QRectF shape = shapeOf(scale, block.region);
        shape.width() >= 6 && shape.height() >= 6 && !viewedBuffers(*scene.plan, block.buffer).empty()) {
        strokeRounded(painter, shape.adjusted(0.5, 0.5, -0.5, -0.5), QPen(theme.text, 1, Qt::DotLine), 2.5);
    }
    if (plain.region.time.begin != block.region.time.begin) {
        paintOverlap(painter, theme, scale, block, true);
    }
    if (plain.region.time.end != block.region.time.end) {
        paintOverlap(painter, theme, scale, block, false);
    }
}

/// An empty frame, which fills as the run learns the size.
void paintDynamic(QPainter& painter, const Theme& theme, const PlotScale& scale, const DrawnBlock& block,
                  const TimelineOverlay& overlay) {
    const QRectF shape = shapeOf(scale, block.region).adjusted(0.5, 1.5, -0.5, -0.5);
    const QColor color = colorOf(block.role);
    const auto known = overlay.dynamicSizes.find(block.buffer);
    const bool isKnown = known != overlay.dynamicSizes.end();
    if (isKnown) {
        fillShape(painter, shape, waitingColor(theme, block.role));
    }
    strokeRounded(painter, shape, QPen(color, 1, isKnown ? Qt::SolidLine : Qt::DashLine), 2.5);
    if (shape.height() >= 12 && shape.width() >= 22) {
        drawText(painter, shape.adjusted(2, 0, -4, 0), isKnown ? sizeText(known->second) : "?",
                 {theme.text, 10, QFont::Normal, Qt::AlignRight});
    }
}

/// Blocks may lie on top of each other, so a label keeps clear of those in `taken`, and joins them.
void paintLabel(QPainter& painter, const Theme& theme, const PlotScale& scale, const TimelineScene& scene,
                const DrawnBlock& block, std::vector<QRectF>& taken) {
    Region solid = withoutOverlaps(scene, block).region;
    if (solid.time.length() == 0 && block.region.time.length() == 2) {
        solid.time = {solid.time.begin - 0.25, solid.time.end + 0.4};  // Where its two wedges meet.
    }
    const QRectF box = scale.rectOf(solid) & scale.area();
    if (solid.time.length() <= 0 || box.height() < 12 || box.width() < 19) {
        return;
    }
    const Buffer& buffer = scene.plan->schedule.buffers[block.buffer];
    const StepIndex step = scene.stepAt(scale.timeAt(box.left() + 9));
    const bool onSolid = buffer.storage != Storage::Dynamic &&
                         std::ranges::binary_search(scene.plan->uses[block.buffer], step);
    TextStyle style{onSolid ? inkOn(colorOf(block.role)) : theme.text, 11, QFont::DemiBold};
    const QString key = qText(buffer.key);
    const double keyWidth = textWidth(key, style);
    const double spare = box.width() - 1 - keyWidth;
    if (spare < 3) {
        return;
    }
    const double indent = std::min(spare / 2, 5.0);
    const bool twoLines =
        box.height() >= 36 && std::min(box.width(), scale.stepWidth()) >= 56 && buffer.arena.valid();
    const QRectF line = box.adjusted(indent, 0, 0, 0).translated(0, twoLines ? -7 : 0);
    const QRectF text(line.left(), line.center().y() - 5, keyWidth, twoLines ? 24 : 10);
    if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(text); })) {
        return;
    }
    taken.push_back(text);
    drawTextAt(painter, {line.left(), line.center().y()}, key, style);
    if (twoLines) {
        drawText(painter, line.translated(0, 14), shortSizeText(buffer.size), {style.color, 10});
    }
}

}  // namespace

void paintLife(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan,
               const DrawnBlock& block) {
    const QColor solid = colorOf(block.role);
    const std::vector<StepIndex>& uses = plan.uses[block.buffer];
    const QRectF whole = shapeOf(scale, block.region);
    fillShape(
        painter, whole,
        uses.empty() && !plan.schedule.model ? theme.tint(solid, 0.75) : waitingColor(theme, block.role));
    const Interval visible = block.region.time.shared(scale.viewport().time);
    // Uses with less than a pixel between them are one run, so that a gap always means another buffer.
    const double joinedSteps = 1 / scale.stepWidth();
    auto use = std::ranges::lower_bound(uses, StepIndex(static_cast<std::int32_t>(visible.begin)));
    while (use != uses.end() && use->value < visible.end) {
        Interval run{static_cast<double>(use->value), use->value + 1.0};
        for (++use; use != uses.end() && use->value < std::min(run.end + joinedSteps, visible.end); ++use) {
            run.end = use->value + 1;
        }
        const QRectF part = shapeOf(scale, {run, block.region.address}) & whole;
        fillShape(painter, part, solid);
        // Only the buffer's own ends are round.
        const double half = std::floor(part.width() / 2);
        if (part.left() > whole.left()) {
            painter.fillRect(part.adjusted(0, 0, -half, 0), solid);
        }
        if (part.right() < whole.right()) {
            painter.fillRect(part.adjusted(half, 0, 0, 0), solid);
        }
    }
}

void paintBlocks(QPainter& painter, const Theme& theme, const PlotScale& scale, const TimelineScene& scene,
                 const TimelineOverlay& overlay) {
    constexpr double mergedPixels = 2;
    const QSizeF grain(mergedPixels / scale.stepWidth(), mergedPixels / scale.byteHeight());
    std::vector<const DrawnBlock*> blocks = scene.blocks.find(scale.viewport(), grain);
    if (overlay.shown) {
        std::erase_if(blocks, [&](const DrawnBlock* block) { return !overlay.shown(block->buffer); });
    }
    const bool onScreen = painter.paintEngine()->type() == QPaintEngine::Raster;
    if (blocks.size() > (onScreen ? mostShapesOnScreen : mostShapesInDocuments)) {
        const double density = painter.deviceTransform().m11();
        painter.drawImage(scale.area(), rasterizeBlocks(theme, scale, density, *scene.plan, blocks));
    } else {
        std::ranges::sort(blocks, {}, &DrawnBlock::drawingOrder);
        for (const DrawnBlock* block : blocks) {
            if (scene.plan->schedule.buffers[block->buffer].storage == Storage::Dynamic) {
                paintDynamic(painter, theme, scale, *block, overlay);
            } else {
                paintPlaced(painter, theme, scale, scene, *block);
            }
        }
    }
    std::vector<QRectF> labels;
    for (const DrawnBlock* block : blocks) {
        const bool roomy = block->region.address.length() > 5 * grain.height() &&
                           block->region.time.length() > 9 * grain.width();
        if (roomy && labels.size() < mostBlockLabels) {
            paintLabel(painter, theme, scale, scene, *block, labels);
        }
    }
}

}  // namespace arenascope
