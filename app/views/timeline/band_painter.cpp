#include "app/views/timeline/band_painter.h"

#include "app/document/wording.h"

namespace arenascope {
namespace {

constexpr double lowestLabelledBand = 12;
constexpr std::size_t mostBandSlices = 12;

QString causeText(const UnplannedPart::Cause& cause) {
    return sizeText(cause.bytes) + ": " + qText(cause.text);
}

/// The slices are ordered by size, not by address. False if even the largest is too thin for its label.
bool paintCauses(QPainter& painter, const Theme& theme, const PlotScale& scale, const Band& band,
                 double indent) {
    const double perByte = band.address.length() / static_cast<double>(band.part.bytes.value);
    double bottom = band.address.begin;
    for (const UnplannedPart::Cause& cause : band.part.largestCauses(mostBandSlices)) {
        const Interval address{bottom, bottom + static_cast<double>(cause.bytes.value) * perByte};
        if (address.length() * scale.byteHeight() < lowestLabelledBand) {
            break;
        }
        const QRectF slice = (scale.rectOf({scale.viewport().time, address}) & scale.area());
        if (slice.height() >= lowestLabelledBand) {
            const QRectF indented = slice.adjusted(indent, 0, 0, 0);
            drawLevel(painter, indented, slice.top() + 1, translucent(theme.page, 0.7));
            drawText(painter, indented.adjusted(2, 0, -4, 0), causeText(cause), {theme.text, 11});
        }
        bottom = address.end;
    }
    return bottom > band.address.begin;
}

}  // namespace

void paintBand(QPainter& painter, const Theme& theme, const PlotScale& scale, const Band& band) {
    if (!band.address.meets(scale.viewport().address)) {
        return;
    }
    const QRectF box = (scale.rectOf({scale.viewport().time, band.address}) & scale.area()).toRect();
    // A hairline parts it from what lies below.
    painter.fillRect(box.adjusted(0, 0, 0, box.height() > 3 ? -1 : 0),
                     theme.tint(theme.muted, band.part.causes.empty() ? 0.18 : 0.32));
    if (box.height() < lowestLabelledBand) {
        return;
    }
    const TextStyle title{theme.text, 11, QFont::DemiBold};
    drawText(painter, box.adjusted(4, 0, -4, 0), partText(band.part), title);
    const double indent = textWidth(partText(band.part), title) + 20;
    if (!paintCauses(painter, theme, scale, band, indent)) {
        drawText(painter, box.adjusted(indent, 0, -4, 0),
                 band.part.causes.empty() ? qText(band.part.why)
                                          : QString("of which " + causeText(band.part.causes.front())),
                 {theme.text, 11});
    }
}

}  // namespace arenascope
