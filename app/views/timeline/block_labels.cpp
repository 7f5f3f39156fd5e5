#include "app/views/timeline/block_labels.h"

#include <QFontMetricsF>

#include "app/views/role_colors.h"
#include "app/widgets/text.h"
#include "core/ir/tile_names.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/analysis/use_chain.h"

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
    return firstThatFits({shortened, qText(buffer.window ? windowText(plan, id) : buffer.key)}, width, style);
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

void paintReasonToWait(QPainter& painter, const Theme& theme, const QRectF& pale, const Plan& plan,
                       BufferId buffer, StepIndex use) {
    const TextStyle style{theme.text, 11, QFont::Normal, Qt::AlignHCenter};
    if (pale.width() > narrowestShortenedName) {
        const QString kept = "kept for " + qText(plan.labels().ofStep(plan.schedule.steps[use]));
        const QString reason = qText(whyStepReads(plan.schedule, use, buffer));
        drawText(painter, pale,
                 firstThatFits({reason.isEmpty() ? kept : QString(kept + ". " + reason), kept},
                               pale.width() - 12, style),
                 style);
    }
}

}  // namespace

void paintBlockLabel(QPainter& painter, const Theme& theme, const PlotScale& scale, const Plan& plan,
                     const DrawnBlock& block, std::vector<QRectF>& taken) {
    QRectF box = scale.rectOf(block.region) & scale.area();
    if (block.region.time.length() <= 0 || box.height() < 12 || box.width() < 19) {
        return;
    }
    const Buffer& buffer = plan.schedule.buffers[block.buffer];
    const std::vector<StepIndex>& uses = plan.uses[block.buffer];
    const StepIndex step(static_cast<std::int32_t>(scale.timeAt(box.left() + 9)));
    const bool startsSolid = buffer.storage != Storage::Dynamic && std::ranges::binary_search(uses, step);
    // No ink reads on both the solid steps and the pale ones, so the text stays within one of them.
    const double solidEnd =
        startsSolid ? std::min(scale.xOf(endOfUses(uses, step, scale.timeAt(box.right()))), box.right())
                    : box.left();
    const auto nextUse =
        std::ranges::lower_bound(uses, StepIndex(static_cast<std::int32_t>(scale.timeAt(solidEnd + 0.1))));
    const QRectF pale(
        QPointF(solidEnd, box.top()),
        QPointF(nextUse == uses.end() ? box.right() : std::min(scale.xOf(nextUse->value), box.right()),
                box.bottom()));
    TextStyle style{inkOn(colorOf(block)), 11, QFont::DemiBold};
    box.setRight(solidEnd);
    QString name = nameOnBlock(plan, block.buffer, box.width() - 5, style);
    if (name.isEmpty() || (name == qText(buffer.key) && pale.width() > box.width())) {
        style.color = theme.text;
        box = pale;
        name = nameOnBlock(plan, block.buffer, box.width() - 5, style);
    } else if (nextUse != uses.end() && plan.schedule.steps[*nextUse].phase == Phase::Backward) {
        paintReasonToWait(painter, theme, pale, plan, block.buffer, *nextUse);
    }
    const double width = box.width() - 6;
    if (name.isEmpty()) {
        return;
    }
    const TextStyle detailStyle{style.color, 10};
    const QString detail = box.height() >= 2 * labelLineHeight + 4 && buffer.arena.valid() &&
                                   name != qText(windowText(plan, block.buffer))
                               ? detailOnBlock(plan, block.buffer, width - 3, detailStyle)
                               : QString();
    const double nameWidth = textWidth(name, style);
    const QPointF start(box.left() + std::min((box.width() - 1 - nameWidth) / 2, 4.0),
                        box.center().y() - (detail.isEmpty() ? 0 : labelLineHeight / 2));
    const QRectF text(start - QPointF(2, 6), QSizeF(std::max(nameWidth, textWidth(detail, detailStyle)) + 4,
                                                    detail.isEmpty() ? 12 : 12 + labelLineHeight));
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
