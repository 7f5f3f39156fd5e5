#include "app/views/timeline/block_labels.h"

#include <QFontMetricsF>

#include "app/views/role_colors.h"
#include "app/widgets/text.h"
#include "core/ir/tile_names.h"
#include "core/planning/analysis/labels.h"

namespace arenascope {
namespace {

constexpr double labelLineHeight = 13;

/// A name that is shortened to less than this no longer tells one layer from another.
constexpr double narrowestShortenedName = 70;

/// The first of the texts that fits; empty if none does.
QString firstThatFits(std::initializer_list<QString> texts, double width, const TextStyle& style) {
    const auto* found = std::ranges::find_if(
        texts, [&](const QString& text) { return !text.isEmpty() && textWidth(text, style) <= width; });
    return found == texts.end() ? QString() : *found;
}

QString nameOnBlock(const Plan& plan, BufferId id, double width, const TextStyle& style) {
    const Buffer& buffer = plan.schedule.buffers[id];
    const std::optional<TilePart> tile = parseTileName(buffer.name);
    const QString name = qText(tile ? tile->layer : bufferLabel(plan, id));
    const QString shortened =
        width < narrowestShortenedName
            ? name
            : QFontMetricsF(fontOf(style.pixels, style.weight)).elidedText(name, Qt::ElideMiddle, width - 1);
    return firstThatFits({shortened, qText(buffer.key)}, width, style);
}

QString detailOnBlock(const Plan& plan, BufferId id, double width, const TextStyle& style) {
    const Buffer& buffer = plan.schedule.buffers[id];
    const std::optional<TilePart> tile = parseTileName(buffer.name);
    const QString shape = tile && tile->rows
                              ? QString("rows %1–%2").arg(tile->rows->first).arg(tile->rows->last)
                              : qText(bufferShape(plan, id));
    const QString size = shortSizeText(buffer.size);
    return firstThatFits({shape.isEmpty() ? size : QString(shape + " · " + size), shape, size}, width, style);
}

/// Where the steps that use the buffer, from `step` on without a break, end.
double endOfUses(const std::vector<StepIndex>& uses, StepIndex step, double limit) {
    for (auto use = std::ranges::lower_bound(uses, step);
         use != uses.end() && *use == step && step.value < limit; ++use) {
        ++step;
    }
    return step.value;
}

}  // namespace

void paintBlockLabel(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan,
                     const DrawnBlock& block, std::vector<QRectF>& taken) {
    const QRectF box = scale.rectOf(block.region) & scale.area();
    if (block.region.time.length() <= 0 || box.height() < 12 || box.width() < 19) {
        return;
    }
    const Buffer& buffer = plan.schedule.buffers[block.buffer];
    const std::vector<StepIndex>& uses = plan.uses[block.buffer];
    const StepIndex step(static_cast<std::int32_t>(scale.timeAt(box.left() + 9)));
    const bool onSolid = buffer.storage != Storage::Dynamic && std::ranges::binary_search(uses, step);
    const TextStyle style{onSolid ? inkOn(colorOf(block)) : theme.text, 11, QFont::DemiBold};
    // Ink that reads on the solid steps may not read on the pale ones, so only a bare key may run onto them.
    const double right =
        onSolid ? std::min(scale.xOf(endOfUses(uses, step, scale.timeAt(box.right()))), box.right())
                : box.right();
    const double width = right - box.left() - 6;
    QString name = nameOnBlock(plan, block.buffer, width, style);
    if (name.isEmpty()) {
        name = firstThatFits({qText(buffer.key)}, box.width() - 4, style);
    }
    if (name.isEmpty()) {
        return;
    }
    const TextStyle detailStyle{style.color, 10};
    const QString detail = box.height() >= 2 * labelLineHeight + 4 && buffer.arena.valid()
                               ? detailOnBlock(plan, block.buffer, width - 3, detailStyle)
                               : QString();
    const double nameWidth = textWidth(name, style);
    const QPointF start(box.left() + std::min((box.width() - 1 - nameWidth) / 2, 4.0),
                        box.center().y() - (detail.isEmpty() ? 0 : labelLineHeight / 2));
    const QRectF text(start - QPointF(0, 5), QSizeF(std::max(nameWidth, textWidth(detail, detailStyle)),
                                                    detail.isEmpty() ? 10 : 10 + labelLineHeight));
    if (std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(text); })) {
        return;
    }
    taken.push_back(text);
    drawTextAt(painter, start, name, style);
    if (!detail.isEmpty()) {
        drawTextAt(painter, start + QPointF(0, labelLineHeight), detail, detailStyle);
    }
}

}  // namespace arenascope
