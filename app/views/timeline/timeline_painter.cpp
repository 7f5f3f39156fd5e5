#include "app/views/timeline/timeline_painter.h"

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "app/views/timeline/band_painter.h"
#include "app/views/timeline/block_painter.h"

namespace arenascope {
namespace {

class ArenaPainter {
public:
    ArenaPainter(QPainter& painter, const Theme& theme, const PlotScale& scale, const TimelineScene& scene)
        : painter_(painter), theme_(theme), scale_(scale), scene_(scene), plan_(*scene.plan) {}

    void paintAddressAxis(Lane lane) const {
        if (scene_.isOneStack && !scene_.bands.empty()) {
            if (const double top = scene_.bands.back().address.end; scene_.bandScale.isToScale()) {
                lane.address.end = top;
            } else if (scale_.viewport().address.covers({top, top})) {
                paintAxisText(scale_.yOf(top), sizeText(plan_.requiredBytes));
            }
        }
        const Interval visible = lane.address.shared(scale_.viewport().address);
        const Bytes tick(binaryTick(40 / (scale_.byteHeight() * lane.magnified)));
        const QRectF& area = scale_.area();
        // A thin lane among others has more use for its name than for a scale.
        if (const double height = visible.length() * scale_.byteHeight();
            scene_.lanes.size() > 1 && height < 90) {
            drawText(painter_, {area.left() - 80, scale_.yOf(visible.end), 72, height},
                     qText(arenaTitle(plan_, lane.arena)), {theme_.muted, 11, QFont::Normal, Qt::AlignRight});
            return;
        }
        for (Bytes offset = alignUp(lane.offsetAt(visible.begin), tick);
             lane.addressOf(offset) <= visible.end; offset += tick) {
            const double y = scale_.yOf(lane.addressOf(offset));
            drawLevel(painter_, area, y + 1, theme_.rule);
            paintAxisText(y, tickText(offset, tick));
        }
    }

    void paintLaneGround(const Lane& lane) const {
        painter_.fillRect(scale_.rectOf({scale_.viewport().time, lane.address}),
                          translucent(theme_.muted, theme_.dark ? 0.08 : 0.06));
    }

    void paintCaption(const Lane& lane, bool marksBound) const {
        QString caption = "sized at run time";
        if (lane.arena.valid()) {
            const ArenaUsage& usage = plan_.arenas[lane.arena];
            caption = qText(arenaTitle(plan_, lane.arena)) + " " + sizeText(usage.bytes) +
                      bankText(plan_, arenaTitle(plan_, lane.arena));
            if (marksBound) {
                caption += usage.bytes == usage.lowerBound ? ", at its bound"
                                                           : ", bound " + sizeText(usage.lowerBound);
            }
            caption += lane.magnified > 1.05 ? " (enlarged)" : "";
            if (marksBound && usage.lowerBound < usage.bytes) {
                drawDashedLevel(painter_, scale_.area(), yInView(lane.addressOf(usage.lowerBound)),
                                QPen(theme_.muted, 1, Qt::DotLine));
            }
        }
        if (scene_.isOneStack && !scene_.bands.empty()) {
            paintCaptionAbove(scene_.bands.back().address.end, caption + "  +  " + bandsCaption());
            return;
        }
        // On a very small screen the gaps between the lanes have no room for it.
        if (&lane == &scene_.lanes.back() ||
            ((&lane + 1)->address.begin - lane.address.end) * scale_.byteHeight() >= 11) {
            paintCaptionAbove(lane.address.end, caption);
        }
    }

    void paintBandsCaption() const {
        if (!scene_.isOneStack && !scene_.bands.empty()) {
            paintCaptionAbove(scene_.bands.back().address.end, bandsCaption());
        }
    }

    void paintBudget() const {
        const double address = scene_.budgetAddress.value_or(-1);
        if (!scale_.viewport().address.covers({address, address})) {
            return;
        }
        const MemoryUse& ram = *plan_.verdict->ram;
        const Bytes available = plan_.verdict->available;
        QString label = "budget " + shortSizeText(ram.capacity);
        label += ram.reserve > 0_B ? " less a reserve of " + shortSizeText(ram.reserve) : QString();
        label += available < ram.capacity - ram.reserve ? ", less the model" : "";
        drawDashedLevel(painter_, scale_.area(), scale_.yOf(address), QPen(theme_.bad, 1.2, Qt::DashLine));
        // The label keeps clear of the peak, where the blocks reach highest.
        const bool peakIsLeft =
            scale_.xOf(plan_.peakStep.value) < scale_.area().left() + scale_.area().width() / 3;
        const double left = scale_.area().left() + (peakIsLeft ? scale_.area().width() * 0.38 : 0);
        drawTag(painter_, theme_, {left, scale_.yOf(address) - 2}, label, {theme_.bad, 11, QFont::DemiBold});
    }

    void outline(BufferId buffer, const QPen& pen) const {
        if (const auto region = scene_.regionOf(buffer); region && region->meets(scale_.viewport())) {
            strokeRounded(painter_, frameOf(*region), pen, 3);
        }
    }

    void paintMark(const Mark& mark) const {
        if (!mark.region.meets(scale_.viewport())) {
            return;
        }
        const QRectF box = frameOf(mark.region);
        const QColor color = mark.kind == Mark::Proposal ? theme_.accent : theme_.bad;
        const bool collides = mark.kind == Mark::Collision;
        painter_.fillRect(box, translucent(color, collides ? 0.6 : 0.14));
        if (collides) {
            painter_.fillRect(box, QBrush(theme_.page, Qt::BDiagPattern));
        }
        strokeRounded(painter_, box, QPen(color, 1.5, collides ? Qt::SolidLine : Qt::DashLine), 2);
        if (!mark.label.isEmpty()) {
            const TextStyle style{color, 11, QFont::DemiBold};
            const QRectF& area = scale_.area();
            const double left = std::min(box.left(), area.right() - textWidth(mark.label, style) - 8);
            drawTag(painter_, theme_, {std::max(left, area.left()), std::max(box.top() - 2, area.top() + 15)},
                    mark.label, style);
        }
    }

private:
    void paintAxisText(double y, const QString& text) const {
        drawText(painter_, {scale_.area().left() - 82, y - 7, 74, 14}, text,
                 {theme_.muted, 11, QFont::Normal, Qt::AlignRight});
    }

    void paintCaptionAbove(double address, const QString& caption) const {
        drawText(painter_, {scale_.area().left(), yInView(address) - 13, scale_.area().width() - 2, 12},
                 caption, {theme_.muted, 10, QFont::DemiBold, Qt::AlignRight});
    }

    [[nodiscard]] QString bandsCaption() const {
        QStringList parts;
        if (scene_.hasManyBands()) {
            parts << partText({.name = fmt::format("{} other parts", scene_.bands.size()),
                               .bytes = plan_.requiredBytes - plan_.totalBytes,
                               .exact = !plan_.estimated});
        } else {
            for (const Band& band : scene_.bands) {
                parts << partText(band.part) + bankText(plan_, band.part.name);
            }
        }
        return parts.join("  +  ") + (scene_.bandScale.isToScale() ? "" : " (not to scale)");
    }

    [[nodiscard]] double yInView(double address) const {
        return std::clamp(scale_.yOf(address), scale_.area().top() - 40, scale_.area().bottom() + 40);
    }

    /// Large enough to see, however small the region is.
    [[nodiscard]] QRectF frameOf(const Region& region) const {
        const QRectF exact = scale_.rectOf(region);
        QRectF frame({}, exact.size().expandedTo({4, 4}));
        frame.moveCenter(exact.center());
        return frame.toRect();
    }

    QPainter& painter_;
    const Theme& theme_;
    const PlotScale& scale_;
    const TimelineScene& scene_;
    const Plan& plan_;
};

void paintEmphasis(const ArenaPainter& arenas, const Theme& theme, const TimelineScene& scene,
                   const TimelineOverlay& overlay) {
    constexpr std::size_t mostOutlines = 400;
    const auto firstFew = [](const auto& all) {
        return std::span(all).first(std::min(all.size(), std::size_t{mostOutlines}));
    };
    if (!overlay.shown) {
        for (const BufferId buffer : firstFew(scene.faulty)) {
            arenas.outline(buffer, QPen(theme.bad, 1.2));
        }
        for (const Region& collision : firstFew(scene.collisions)) {
            arenas.paintMark({Mark::Collision, collision, {}});
        }
    }
    for (const BufferId buffer : firstFew(overlay.related)) {
        arenas.outline(buffer, QPen(theme.text, 1.2, Qt::DashLine));
    }
    arenas.outline(overlay.hovered, QPen(translucent(theme.text, 0.6), 1.5));
    arenas.outline(overlay.selected, QPen(theme.text, 2));
    for (const Mark& mark : overlay.marks) {
        arenas.paintMark(mark);
    }
}

}  // namespace

void paintTimeline(QPainter& painter, const Theme& theme, const TimeAxisLayout& layout,
                   const TimelineScene& scene, const Region& viewport, const TimelineOverlay& overlay) {
    const SavedPainter saved(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const PlotScale scale(viewport, layout.plot);
    const ArenaPainter arenas(painter, theme, scale, scene);
    paintTimeAxis(painter, theme, layout, scale, scene, overlay);
    for (const Lane& lane : scene.lanes) {
        if (lane.arena.valid() && lane.address.meets(viewport.address)) {
            arenas.paintAddressAxis(lane);
        }
    }
    {
        const SavedPainter clipped(painter, layout.plot);
        for (const Lane& lane : scene.lanes) {
            if (scene.lanes.size() > 1) {
                arenas.paintLaneGround(lane);
            }
        }
        paintStepGrid(painter, theme, scale, *scene.plan);
        for (const Band& band : scene.bands) {
            paintBand(painter, theme, scale, band);
        }
        paintBlocks(painter, theme, scale, scene, overlay);
    }
    paintCurrentStep(painter, theme, layout, scale, overlay.step);
    const SavedPainter clipped(painter, layout.plot.adjusted(-2, -7, 2, 2));
    for (const Lane& lane : scene.lanes) {
        // A caption tells of the finished plan, and a replay has not got there.
        if (!overlay.shown || scene.lanes.size() > 1) {
            arenas.paintCaption(lane, overlay.marksPeakAndBound);
        }
    }
    arenas.paintBandsCaption();
    arenas.paintBudget();
    paintEmphasis(arenas, theme, scene, overlay);
}

}  // namespace arenascope
