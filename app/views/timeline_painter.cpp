#include "app/views/timeline_painter.h"

#include "app/document/wording.h"
#include "app/views/block_painter.h"
#include "app/views/role_colors.h"

namespace arenascope {
namespace {

class ArenaPainter {
public:
    ArenaPainter(QPainter& painter, const Theme& theme, const PlotScale& scale, const TimelineScene& scene)
        : painter_(painter), theme_(theme), scale_(scale), scene_(scene), plan_(*scene.plan) {}

    void paintAddressAxis(const Lane& lane) const {
        const Interval visible = lane.address.shared(scale_.viewport().address);
        const Bytes tick(binaryTick(40 / (scale_.byteHeight() * lane.magnified)));
        const QRectF& area = scale_.area();
        // A thin lane among others has more use for its name than for a scale.
        if (const double height = visible.length() * scale_.byteHeight();
            scene_.lanes.size() > 1 && height < 90) {
            drawText(painter_, {area.left() - 80, scale_.yOf(visible.end), 72, height},
                     qText(plan_.schedule.arenas[lane.arena].name),
                     {theme_.muted, 11, QFont::Normal, Qt::AlignRight});
            return;
        }
        for (Bytes offset = alignUp(lane.offsetAt(visible.begin), tick);
             lane.addressOf(offset) <= visible.end; offset += tick) {
            const double y = scale_.yOf(lane.addressOf(offset));
            const bool rounds =
                offset.value % (offset < Bytes(1 << 20) ? 512 : 1 << 19) != 0 && offset > 1024_B;
            drawLevel(painter_, area, y + 1, theme_.rule);
            drawText(painter_, {area.left() - 80, y - 7, 72, 14},
                     rounds ? exactTick(offset) : shortSizeText(offset),
                     {theme_.muted, 11, QFont::Normal, Qt::AlignRight});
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
            caption = qText(plan_.schedule.arenas[lane.arena].name) + " " + sizeText(usage.bytes);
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
        // On a very small screen the gaps between the lanes have no room for it.
        if (&lane != &scene_.lanes.back() &&
            ((&lane + 1)->address.begin - lane.address.end) * scale_.byteHeight() < 9) {
            return;
        }
        drawText(painter_,
                 {scale_.area().left(), yInView(lane.address.end) - 13, scale_.area().width() - 2, 12},
                 caption, {theme_.muted, 10, QFont::DemiBold, Qt::AlignRight});
    }

    /// With several arenas the budget is no one address, and only the live strip shows it.
    void paintBudget() const {
        if (scene_.lanes.size() != 1 || !scene_.arenaBudget) {
            return;
        }
        const double address = scene_.lanes.front().addressOf(*scene_.arenaBudget);
        if (!scale_.viewport().address.covers({address, address})) {
            return;
        }
        const Bytes budget = plan_.verdict->available;
        const QString rest = budget == *scene_.arenaBudget
                                 ? ""
                                 : ", of which " + shortSizeText(*scene_.arenaBudget) + " for the arena";
        drawDashedLevel(painter_, scale_.area(), scale_.yOf(address), QPen(theme_.bad, 1.2, Qt::DashLine));
        // The label keeps clear of the peak, where the blocks reach highest.
        const bool peakIsLeft =
            scale_.xOf(plan_.peakStep.value) < scale_.area().left() + scale_.area().width() / 3;
        const double left = scale_.area().left() + (peakIsLeft ? scale_.area().width() * 0.38 : 0);
        drawTag(painter_, theme_, {left, scale_.yOf(address) - 2}, "budget " + shortSizeText(budget) + rest,
                {theme_.bad, 11, QFont::DemiBold});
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
    static QString exactTick(Bytes offset) {
        return offset.value % 1024 == 0 ? qText(groupedDigits(offset.value / 1024)) + " KiB"
                                        : addressText(offset);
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
    arenas.paintBudget();
    paintEmphasis(arenas, theme, scene, overlay);
}

void paintLegend(QPainter& painter, const Theme& theme, const QRectF& area, const std::set<Role>& roles) {
    constexpr double swatch = 10;
    const TextStyle style{theme.muted, roles.size() > 5 ? 11 : 12};
    const auto widthOf = [&](Role role) {
        return textWidth(qText(nameOf(role)), style) + (roles.size() > 5 ? 25 : 34);
    };
    std::vector<std::vector<Role>> lines(1);
    double used = 0;
    for (const Role role : roles) {
        if (used + widthOf(role) > area.width()) {
            lines.emplace_back();
            used = 0;
        }
        lines.back().push_back(role);
        used += widthOf(role);
    }
    lines.resize(std::min<std::size_t>(lines.size(), 2));
    for (double y = area.center().y() - (lines.size() > 1 ? 7 : 0); const std::vector<Role>& line : lines) {
        double x = area.right() - std::transform_reduce(line.begin(), line.end(), 0.0, std::plus{}, widthOf);
        for (const Role role : line) {
            fillRounded(painter, {x, y - swatch / 2, swatch, swatch}, colorOf(role), 2.5);
            drawText(painter, {x + swatch + 5, y - 7, widthOf(role), 14}, qText(nameOf(role)), style);
            x += widthOf(role);
        }
        y += 14;
    }
}

}  // namespace arenascope
