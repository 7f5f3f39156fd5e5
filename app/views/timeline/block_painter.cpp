#include "app/views/timeline/block_painter.h"

#include <QPaintEngine>

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "app/views/timeline/block_labels.h"
#include "app/views/timeline/block_raster.h"
#include "core/planning/checking/sharing.h"

namespace arenascope {
namespace {

constexpr std::size_t mostShapesOnScreen = 900;
constexpr std::size_t mostShapesInDocuments = 20'000;
constexpr std::size_t mostBlockLabels = 250;

QColor waitingColor(const Theme& theme, const DrawnBlock& block) {
    return theme.tint(colorOf(block), theme.dark ? 0.4 : 0.36);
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
    painter.setBrush(colorOf(block));
    painter.drawPolygon(
        QPolygonF({{left, bottom}, {right, top}, grows ? QPointF(right, bottom) : QPointF(left, top)}));
    // The outline must not cut the wedge off from the rest of its buffer.
    if (block.region.time.length() > 1 && scale.stepWidth() > 8) {
        const double joint = grows ? right + 1 : left;
        painter.fillRect(QRectF(joint - 3, top + 1, 4, bottom - top - 1), colorOf(block));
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
        paintLifetime(painter, theme, scale, *scene.plan, plain);
    }
    // A view lies on the buffers whose bytes it takes over, and would vanish in them without an outline.
    if (const QRectF shape = shapeOf(scale, block.region);
        shape.width() >= 6 && shape.height() >= 6 &&
        !liesOn(*scene.plan, block.buffer, Share::View).empty()) {
        strokeRounded(painter, shape.adjusted(0.5, 0.5, -0.5, -0.5), QPen(theme.text, 1, Qt::DotLine), 2.5);
    }
    if (plain.region.time.begin != block.region.time.begin) {
        paintOverlap(painter, theme, scale, block, true);
    }
    if (plain.region.time.end != block.region.time.end) {
        paintOverlap(painter, theme, scale, block, false);
    }
}

/// The rows of a cache that hold no token yet are left empty, so the colour rises as a run goes on.
void paintCacheLevel(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan,
                     const DrawnBlock& block, const TimelineOverlay& overlay) {
    const std::vector<StepIndex>& uses = plan.uses[block.buffer];
    const std::int32_t filled =
        overlay.cachedTokens.value_or(0) + (!uses.empty() && overlay.step >= uses.front() ? 1 : 0);
    const double share =
        std::min(1.0, filled / std::max<double>(plan.schedule.buffers[block.buffer].cache->tokens, 1));
    const QRectF shape = shapeOf(scale, block.region);
    const double level =
        filled == 0 ? 0 : std::min(std::max(std::round(shape.height() * share), 2.0), shape.height());
    painter.fillRect(shape.adjusted(0, 0, 0, -level), translucent(theme.page, 0.55));
    painter.fillRect(shape.adjusted(0, shape.height() - level, 0, 0), colorOf(block));
}

/// An empty frame, which fills as the run learns the size.
void paintDynamic(QPainter& painter, const Theme& theme, const PlotScale& scale, const DrawnBlock& block,
                  const TimelineOverlay& overlay) {
    const QRectF shape = shapeOf(scale, block.region).adjusted(0.5, 1.5, -0.5, -0.5);
    const QColor color = colorOf(block);
    const auto known = overlay.dynamicSizes.find(block.buffer);
    const bool isKnown = known != overlay.dynamicSizes.end();
    if (isKnown) {
        fillShape(painter, shape, waitingColor(theme, block));
    }
    strokeRounded(painter, shape, QPen(color, 1, isKnown ? Qt::SolidLine : Qt::DashLine), 2.5);
    if (shape.height() >= 12 && shape.width() >= 22) {
        drawText(painter, shape.adjusted(2, 0, -4, 0), isKnown ? sizeText(known->second) : "?",
                 {theme.text, 10, QFont::Normal, Qt::AlignRight});
    }
}

/// The part of the block that can carry its label.
Region labelledPart(const TimelineScene& scene, const DrawnBlock& block) {
    Region solid = withoutOverlaps(scene, block).region;
    if (solid.time.length() == 0 && block.region.time.length() == 2) {
        solid.time = {solid.time.begin - 0.25, solid.time.end + 0.4};  // Where its two wedges meet.
    }
    return solid;
}

/// Views and aliases are drawn over their hosts, so a label must end where one begins within `reach` of its
/// middle.
Region uncoveredPart(const BlockTree& tree, const DrawnBlock& block, Region part, double reach) {
    const double middle = part.address.middle();
    const double inset = part.address.length() / 8;
    const Interval lines = Interval{middle - reach, middle + reach}.shared(
        {part.address.begin + inset, part.address.end - inset});
    for (const DrawnBlock* other : tree.find({part.time, lines})) {
        if (other->drawingOrder() > block.drawingOrder() && other->region.time.begin > part.time.begin) {
            part.time.end = std::min(part.time.end, other->region.time.begin);
        }
    }
    return part;
}

bool hasRoomForLabel(const PlotScale& scale, const DrawnBlock& block) {
    return block.region.address.length() * scale.byteHeight() > 10 &&
           block.region.time.length() * scale.stepWidth() > 18;
}

/// Visits the blocks in view that the overlay does not hide. Those that share a few pixels come as one.
bool visitShown(const PlotScale& scale, const TimelineScene& scene, const BlockTree& tree,
                const TimelineOverlay& overlay, const BlockTree::Visitor& visitor) {
    // In a plan with about as many buffers as the screen has pixels, coarser groups keep zooming fluid.
    constexpr std::size_t hugePlan = 500'000;
    const double mergedPixels = scene.plan->schedule.buffers.size() < hugePlan ? 2 : 8;
    const QSizeF grain(mergedPixels / scale.stepWidth(), mergedPixels / scale.byteHeight());
    if (!overlay.shown) {
        return tree.visit(scale.viewport(), grain, visitor);
    }
    return tree.visit(scale.viewport(), grain, [&](std::span<const DrawnBlock> blocks) {
        return std::ranges::all_of(blocks, [&](const DrawnBlock& block) {
            return !overlay.shown(block.buffer) || visitor({&block, 1});
        });
    });
}

/// Gives the blocks that have room for a label. A million blocks fit no cache, so they are read only once.
std::vector<const DrawnBlock*> paintCrowd(QPainter& painter, const Theme& theme, const PlotScale& scale,
                                          const TimelineScene& scene, const BlockTree& tree,
                                          const TimelineOverlay& overlay) {
    BlockRaster raster(theme, scale, painter.deviceTransform().m11(), *scene.plan);
    std::vector<const DrawnBlock*> roomy;
    visitShown(scale, scene, tree, overlay, [&](std::span<const DrawnBlock> blocks) {
        raster.draw(blocks);
        for (const DrawnBlock& block : blocks) {
            if (hasRoomForLabel(scale, block)) {
                roomy.push_back(&block);
            }
        }
        return true;
    });
    painter.drawImage(scale.area(), raster.image());
    return roomy;
}

}  // namespace

void paintLifetime(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan,
                   const DrawnBlock& block) {
    const QColor solid = colorOf(block);
    const std::vector<StepIndex>& uses = plan.uses[block.buffer];
    const QRectF whole = shapeOf(scale, block.region);
    fillShape(painter, whole,
              uses.empty() && !plan.schedule.model ? theme.tint(solid, 0.75) : waitingColor(theme, block));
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
                 const BlockTree& tree, const TimelineOverlay& overlay) {
    const bool onScreen = painter.paintEngine()->type() == QPaintEngine::Raster;
    const std::size_t mostShapes = onScreen ? mostShapesOnScreen : mostShapesInDocuments;
    std::vector<const DrawnBlock*> blocks;
    const bool areFew = visitShown(scale, scene, tree, overlay, [&](std::span<const DrawnBlock> some) {
        for (const DrawnBlock& block : some) {
            blocks.push_back(&block);
        }
        return blocks.size() <= mostShapes;
    });
    if (!areFew) {
        blocks = paintCrowd(painter, theme, scale, scene, tree, overlay);
    } else {
        std::ranges::sort(blocks, {}, &DrawnBlock::drawingOrder);
        for (const DrawnBlock* block : blocks) {
            if (scene.plan->schedule.buffers[block->buffer].storage == Storage::Dynamic) {
                paintDynamic(painter, theme, scale, *block, overlay);
            } else {
                paintPlaced(painter, theme, scale, scene, *block);
            }
            if (overlay.cachedTokens && scene.plan->schedule.buffers[block->buffer].cache) {
                paintCacheLevel(painter, theme, scale, *scene.plan, *block, overlay);
            }
        }
    }
    std::vector<QRectF> labels;
    for (const DrawnBlock* block : blocks) {
        if (hasRoomForLabel(scale, *block) && labels.size() < mostBlockLabels) {
            DrawnBlock labelled = *block;
            labelled.region =
                uncoveredPart(tree, *block, labelledPart(scene, *block), 14 / scale.byteHeight());
            paintBlockLabel(painter, theme, scale, *scene.plan, labelled, labels);
        }
    }
}

}  // namespace arenascope
