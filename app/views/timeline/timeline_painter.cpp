#include "app/views/timeline/timeline_painter.h"

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "app/views/timeline/block_painter.h"
#include "app/views/timeline/track_bars.h"

namespace arenascope {
namespace {

class ArenaPainter {
public:
    ArenaPainter(QPainter& painter, const Theme& theme, const PlotScale& scale, const TimelineScene& scene,
                 TrackIndex track)
        : painter_(painter),
          theme_(theme),
          scale_(scale),
          scene_(scene),
          plan_(*scene.plan),
          index_(track),
          track_(scene.tracks[track]) {}

    void paintAddressAxis() const {
        const Interval visible = scale_.viewport().address;
        const Bytes tick(
            binaryTick(std::clamp(scale_.area().height() / 5, 24.0, 40.0) / scale_.byteHeight()));
        for (Bytes offset = alignUp(Bytes(std::llround(visible.begin)), tick);
             static_cast<double>(offset.value) <= visible.end; offset += tick) {
            const double y = scale_.yOf(static_cast<double>(offset.value));
            drawLevel(painter_, scale_.area(), y + 1, theme_.rule);
            // The track's name has the first line.
            if (y > scale_.area().top() + 16) {
                drawText(painter_, {scale_.area().left() - 66, y - 11, 60, 14}, tickText(offset, tick),
                         {theme_.muted, 10, QFont::Normal, Qt::AlignRight});
            }
        }
    }

    void paintBound() const {
        const ArenaUsage& usage = plan_.arenas[track_.arena];
        QString caption = (usage.bytes == usage.lowerBound ? QString("at its bound")
                                                           : QString("bound " + sizeText(usage.lowerBound))) +
                          bankText(plan_, track_.part.name);
        const double y = scale_.yOf(static_cast<double>(usage.lowerBound.value));
        if (usage.lowerBound < usage.bytes && y >= scale_.area().top() && y <= scale_.area().bottom()) {
            drawDashedLevel(painter_, scale_.area(), y, QPen(theme_.muted, 1, Qt::DotLine));
        }
        if (scale_.area().height() > 70) {
            drawText(painter_,
                     {scale_.area().left() - TimelineLayout::gutter + 22, scale_.area().top() + 25, 78, 14},
                     caption, {theme_.muted, 10});
        }
    }

    void paintBudget() const {
        const double address = static_cast<double>(track_.room.value_or(Bytes(-1)).value);
        if (!scale_.viewport().address.covers({address, address})) {
            return;
        }
        const double y = scale_.yOf(address);
        drawDashedLevel(painter_, scale_.area(), y, QPen(theme_.bad, 1.2, Qt::DashLine));
        const QString budget = "budget " + shortSizeText(plan_.verdict->ram->capacity);
        const QString label =
            track_.room == plan_.verdict->ram->capacity
                ? budget
                : QString("the " + budget + " leaves " + sizeText(track_.room.value_or(0_B)));
        // The label keeps clear of the peak, where the blocks reach highest.
        const bool peakIsLeft =
            scale_.xOf(plan_.peakStep.value) < scale_.area().left() + scale_.area().width() / 3;
        const double left = scale_.area().left() + (peakIsLeft ? scale_.area().width() * 0.55 : 0);
        drawTag(painter_, theme_, {left, y > scale_.area().top() + 16 ? y - 2 : y + 17}, label,
                {theme_.bad, 11, QFont::DemiBold});
    }

    void outline(BufferId buffer, const QPen& pen) const {
        if (const auto region = scene_.regionOf(buffer);
            region && scene_.trackOf(buffer) == index_ && region->meets(scale_.viewport())) {
            strokeRounded(painter_, frameOf(*region), pen, 3);
        }
    }

    void paintMark(const Mark& mark) const {
        if (mark.track != index_ || !mark.region.meets(scale_.viewport())) {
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
    TrackIndex index_;
    const DrawnTrack& track_;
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
        for (const auto& [track, region] : firstFew(scene.collisions)) {
            arenas.paintMark({Mark::Collision, region, {}, track});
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

void paintTrack(QPainter& painter, const Theme& theme, const TrackRow& row, const TimelineScene& scene,
                Interval time, const TimelineOverlay& overlay) {
    const DrawnTrack& track = scene.tracks[row.track];
    if (track.kind == Track::Outside || (track.kind == Track::Steady && row.kind == TrackRow::Folded)) {
        paintSteadyTrack(painter, theme, row, track);
        return;
    }
    const PlotScale scale = row.scale(time);
    const ArenaPainter arena(painter, theme, scale, scene, row.track);
    const bool hasAxis = row.kind == TrackRow::Open && track.arena.valid();
    if (hasAxis) {
        arena.paintAddressAxis();
    }
    {
        const SavedPainter clipped(painter, scale.area());
        paintStepGrid(painter, theme, scale, *scene.plan);
        paintBlocks(painter, theme, scale, scene, track.blocks, overlay);
    }
    // The bound tells of the finished plan, and a replay has not got there.
    if (hasAxis && overlay.marksPeakAndBound && !overlay.shown) {
        arena.paintBound();
    }
    const SavedPainter clipped(painter, row.box.adjusted(-2, 0, 2, 0));
    if (hasAxis) {
        arena.paintBudget();
    }
    paintEmphasis(arena, theme, scene, overlay);
}

}  // namespace

void paintTimeline(QPainter& painter, const Theme& theme, const TimelineLayout& layout,
                   const TimelineScene& scene, Interval time, const TimelineOverlay& overlay) {
    const SavedPainter saved(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF& plot = layout.axis.plot;
    const PlotScale scale({time, {}}, plot);
    paintTimeAxis(painter, theme, layout.axis, scale, scene, overlay);
    for (const TrackRow& row : layout.rows) {
        if (row.visible.isEmpty()) {
            continue;
        }
        const QRectF withHeading = row.visible.adjusted(-TimelineLayout::gutter, 0, 20, 0);
        const SavedPainter clipped(painter, withHeading);
        drawLevel(painter, withHeading, row.box.top() + 1, theme.rule);
        paintTrackHeading(painter, theme, row, scene, row.track.valid() && row.track == overlay.focusedTrack);
        row.track.valid() ? paintTrack(painter, theme, row, scene, time, overlay)
                          : paintStackedTracks(painter, theme, row, scene);
    }
    paintCurrentStep(painter, theme, layout.axis, scale, overlay.step);
}

}  // namespace arenascope
