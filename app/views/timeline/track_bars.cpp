#include "app/views/timeline/track_bars.h"

#include <algorithm>

#include "app/document/wording.h"
#include "app/views/role_colors.h"
#include "app/widgets/drawing.h"
#include "app/widgets/text.h"

namespace arenascope {

namespace {

QString causeText(const UnplannedPart::Cause& cause) {
    return sizeText(cause.bytes) + ": " + qText(cause.text);
}

QColor barColorOf(const Theme& theme, const DrawnTrack& track) {
    return track.arena.valid() ? theme.tint(colorOf(track.role), 0.42) : theme.tint(theme.muted, 0.26);
}

struct StackedPiece {
    TrackIndex track;
    QRectF box;
};

struct TrackStack {
    TrackStack(const TrackRow& row, const TimelineScene& scene) {
        const auto isIn = [&](const Track& track) {
            return row.kind == TrackRow::Budget || track.isSameInEveryStep();
        };
        for (const Track& track : scene.tracks) {
            total += isIn(track) ? track.part.bytes : 0_B;
        }
        // A budget that is far larger would squeeze the tracks, so its mark then stands at the end.
        room = row.kind == TrackRow::Budget ? roomForTracks(*scene.plan).value_or(0_B) : 0_B;
        perByte =
            row.box.width() / static_cast<double>(std::max({total, std::min(room, total * 4), 1_B}).value);
        double x = row.box.left();
        for (const TrackIndex index : scene.tracks.indexes()) {
            if (const Track& track = scene.tracks[index]; isIn(track)) {
                pieces.push_back(
                    {index,
                     {x, row.box.top() + 2, static_cast<double>(track.part.bytes.value) * perByte,
                      row.box.height() - 3}});
                x = pieces.back().box.right();
            }
        }
    }

    Bytes total;
    Bytes room;
    double perByte = 0;
    std::vector<StackedPiece> pieces;
};

void paintBudgetMark(QPainter& painter, const Theme& theme, const TrackRow& row, const TrackStack& stack) {
    const double x =
        std::min(row.box.left() + static_cast<double>(stack.room.value) * stack.perByte, row.box.right() - 2);
    if (stack.total > stack.room) {
        painter.fillRect(QRectF(QPointF(x, row.box.top() + 2), row.box.bottomRight() - QPointF(0, 1)),
                         translucent(theme.bad, 0.3));
    }
    painter.fillRect(QRectF(std::round(x), row.box.top(), 2, row.box.height()), theme.bad);
}

}  // namespace

void paintSteadyTrack(QPainter& painter, const Theme& theme, const TrackRow& row, const DrawnTrack& track) {
    const UnplannedPart& part = track.part;
    const QRectF whole = row.box.adjusted(0, 2, 0, -1);
    fillRounded(painter, whole, barColorOf(theme, track), 2.5);
    const TextStyle style{theme.text, 11};
    if (row.kind == TrackRow::Folded || part.causes.empty()) {
        QString text = hedgeSignOf(part.certainty()) + sizeText(part.bytes) + " in every step";
        text += row.kind == TrackRow::Open ? QString(". " + adviceText(part.why))
                : part.causes.empty()      ? QString()
                                           : QString(", of which " + causeText(part.causes.front()));
        drawText(painter, whole.adjusted(6, 0, -4, 0), text, style);
        return;
    }
    const auto lines =
        static_cast<std::size_t>(std::max(whole.height() / (TimelineLayout::thinRow - 2), 2.0));
    const std::vector<UnplannedPart::Cause> causes = part.largestCauses(lines);
    QRectF line(whole.topLeft(), QSizeF(whole.width(), whole.height() / static_cast<double>(causes.size())));
    for (const UnplannedPart::Cause& cause : causes) {
        const double share = static_cast<double>(cause.bytes.value) / static_cast<double>(part.bytes.value);
        painter.fillRect(
            QRectF(line.left(), line.top() + 1, line.width() * std::min(share, 1.0), line.height() - 2),
            theme.tint(theme.muted, 0.45));
        drawText(painter, line.adjusted(6, 0, -4, 0), causeText(cause), style);
        line.translate(0, line.height());
    }
}

void paintStackedTracks(QPainter& painter, const Theme& theme, const TrackRow& row,
                        const TimelineScene& scene) {
    const TrackStack stack(row, scene);
    const TextStyle style{theme.text, 10};
    for (const auto& [index, box] : stack.pieces) {
        const DrawnTrack& track = scene.tracks[index];
        painter.fillRect(QRectF(box.topLeft(), QSizeF(std::max(box.width() - 1, 0.6), box.height())),
                         barColorOf(theme, track));
        for (const QString& text : {partText(track.part), qText(track.part.name)}) {
            if (box.width() > 20 && textWidth(text, style) < box.width() - 7) {
                drawText(painter, box.adjusted(4, 0, 0, 0), text, style);
                break;
            }
        }
    }
    if (row.kind == TrackRow::Budget) {
        paintBudgetMark(painter, theme, row, stack);
    }
}

TrackIndex stackedTrackAt(const TrackRow& row, const TimelineScene& scene, double x) {
    for (const auto& [track, box] : TrackStack(row, scene).pieces) {
        if (box.left() <= x && x < box.right()) {
            return track;
        }
    }
    return {};
}

QRectF pinBoxOf(const TrackRow& row) {
    return {row.box.right() + 3, row.box.top() + 1, 14, TimelineLayout::thinRow - 1};
}

void paintTrackHeading(QPainter& painter, const Theme& theme, const TrackRow& row, const TimelineScene& scene,
                       bool isFocused) {
    const QRectF line(row.box.left() - TimelineLayout::gutter + 22, row.box.top() + 1,
                      TimelineLayout::gutter - 26, TimelineLayout::thinRow - 1);
    if (row.kind == TrackRow::Budget) {
        drawText(painter, line, "budget " + shortSizeText(roomForTracks(*scene.plan).value_or(0_B)),
                 {theme.bad, 11, QFont::DemiBold});
        return;
    }
    const QPointF arrow(line.left() - 9, line.center().y());
    painter.setPen(Qt::NoPen);
    painter.setBrush(isFocused ? theme.accent : theme.muted);
    painter.drawPolygon((row.isUnfolded ? QPolygonF({{-3.5, -2}, {3.5, -2}, {0, 3}})
                                        : QPolygonF({{-2, -3.5}, {3, 0}, {-2, 3.5}}))
                            .translated(arrow));
    const TextStyle title{isFocused                    ? theme.accent
                          : row.kind == TrackRow::Open ? theme.text
                                                       : theme.muted,
                          11, QFont::DemiBold};
    if (!row.track.valid()) {
        drawText(painter, line, "same in every step", title);
        return;
    }
    const DrawnTrack& track = scene.tracks[row.track];
    drawText(painter, line, qText(track.part.name), title);
    if (row.kind == TrackRow::Open && track.kind != Track::RunTime) {
        drawText(painter, line.translated(0, 14),
                 hedgeSignOf(track.part.certainty()) + sizeText(track.part.bytes), {theme.muted, 11});
    }
    if (row.pinned || isFocused) {
        const QPointF pin = pinBoxOf(row).center();
        painter.setPen(QPen(row.pinned ? theme.accent : theme.muted, 1.2));
        painter.setBrush(row.pinned ? QBrush(theme.accent) : QBrush());
        painter.drawEllipse(pin - QPointF(0, 2), 3, 3);
        painter.drawLine(pin + QPointF(0, 1), pin + QPointF(0, 6));
    }
}

}  // namespace arenascope
