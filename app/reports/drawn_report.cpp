#include "app/reports/drawn_report.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "app/document/wording.h"
#include "app/reports/headless_fonts.h"
#include "app/reports/report_text.h"
#include "app/views/charts/memory_bars.h"
#include "app/views/headline.h"
#include "app/views/timeline/legend.h"
#include "app/views/timeline/timeline_painter.h"
#include "core/planning/budget/verdict.h"

namespace arenascope {
namespace {

constexpr int reportWidth = 1280;
constexpr int drawingHeight = 780;  // The text follows below it.

QSize sizeWith(const ReportText& text) {
    return {reportWidth, drawingHeight + text.height()};
}

/// Gives its left edge.
double paintVerdictPill(QPainter& painter, const Theme& theme, const Verdict& verdict) {
    const QColor color = colorOf(theme, verdict.fit);
    const TextStyle style{color, 13, QFont::DemiBold, Qt::AlignHCenter};
    const double width = textWidth(qText(verdict.summary), style) + 36;
    const QRectF pill(reportWidth - 20 - width, 48, width, 32);
    fillRounded(painter, pill, theme.tint(color, 0.11), 16);
    drawText(painter, pill, qText(verdict.summary), style);
    return pill.left();
}

/// Side by side, under the headline.
void paintMemories(QPainter& painter, const Theme& theme, const QRectF& area, const Verdict& verdict) {
    constexpr double gap = 32;
    const std::vector<MemoryUse> memories = memoriesOf(verdict);
    const double pitch = (area.width() + gap) / std::max(static_cast<double>(memories.size()), 3.0);
    for (QRectF row(area.topLeft(), QSizeF(pitch - gap, area.height())); const MemoryUse& memory : memories) {
        paintMemoryBar(painter, theme, row, memory);
        row.translate(pitch, 0);
    }
}

void paintReport(QPaintDevice& device, const Plan& plan, const ReportText& text) {
    const Theme theme = lightTheme();
    const TimelineScene scene(PlanPtr(PlanPtr(), &plan));
    const double width = reportWidth;
    const double footer = drawingHeight;
    QPainter painter(&device);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRect({}, sizeWith(text)), theme.page);
    drawText(painter, {24, 14, width - 44, 20}, planCaption(plan), {theme.text, 14, QFont::DemiBold});
    double headlineEnd = width;
    double top = 90;
    if (const auto& verdict = plan.verdict) {
        headlineEnd = paintVerdictPill(painter, theme, *verdict);
        paintMemories(painter, theme, {24, top + 8, width - 44, memoryBarHeight}, *verdict);
        top += memoryBarHeight + 12;
    }
    Headline(plan).paint(painter, theme, {24, 40, headlineEnd - 36, 48});
    paintLegend(painter, theme, {24, top, width - 28, 20}, scene);
    paintTimeline(painter, theme, TimelineLayout({0, top + 22, width, footer - top - 30}, scene), scene,
                  scene.time);
    drawLevel(painter, {24, 0, width - 44, 0}, footer - 6, theme.rule);
    text.paint(painter, theme, {24, footer});
}

void writeSvgReport(QBuffer& file, const Plan& plan, const ReportText& text) {
    QSvgGenerator svg;
    svg.setOutputDevice(&file);
    svg.setSize(sizeWith(text));
    svg.setViewBox(QRect({}, sizeWith(text)));
    svg.setResolution(96);
    svg.setTitle(planCaption(plan).toHtmlEscaped());  // QSvgGenerator writes it as it is.
    svg.setDescription("A memory plan: time runs right, addresses run up.");
    paintReport(svg, plan, text);
}

void writePngReport(QBuffer& file, const Plan& plan, const ReportText& text) {
    constexpr int density = 2;
    QImage image(sizeWith(text) * density, QImage::Format_RGB32);
    image.setDevicePixelRatio(density);
    paintReport(image, plan, text);
    image.save(&file, "PNG");
}

void writePdfReport(QBuffer& file, const Plan& plan, const ReportText& text) {
    QPdfWriter pdf(&file);
    pdf.setTitle(planCaption(plan));
    pdf.setCreator("arenascope");
    pdf.setResolution(96);
    pdf.setPageSize(QPageSize(QSizeF(sizeWith(text)) / 96, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintReport(pdf, plan, text);
}

}  // namespace

std::string drawnReport(const Plan& plan, std::string_view extension, const Remedies& remedies) {
    static const std::map<std::string_view, void (*)(QBuffer&, const Plan&, const ReportText&)> writers{
        {".svg", writeSvgReport}, {".png", writePngReport}, {".pdf", writePdfReport}};
    require(writers.contains(extension), "cannot draw a '{}' file; choose .svg, .png or .pdf", extension);
    const HeadlessFonts fonts;
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    writers.at(extension)(file, plan, ReportText(plan, remedies, reportWidth - 48));
    return file.data().toStdString();
}

}  // namespace arenascope
