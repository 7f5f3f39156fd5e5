#include "app/reports/drawn_report.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "app/document/wording.h"
#include "app/reports/headless_fonts.h"
#include "app/views/headline.h"
#include "app/views/legend.h"
#include "app/views/memory_bars.h"
#include "app/views/role_colors.h"
#include "app/views/timeline_painter.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/verdict.h"

namespace arenascope {
namespace {

constexpr QSize reportSize(1280, 800);
constexpr std::size_t reportedShares = 5;

/// Gives its left edge.
double paintVerdictPill(QPainter& painter, const Theme& theme, const Verdict& verdict) {
    const QColor color = colorOf(theme, verdict.fit);
    const TextStyle style{color, 13, QFont::DemiBold, Qt::AlignHCenter};
    const double width = textWidth(qText(verdict.summary), style) + 36;
    const QRectF pill(reportSize.width() - 20 - width, 48, width, 32);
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

QString shareText(const Plan& plan, const Share& share) {
    return qText(share.label) + ": " + largestBuffersText(plan, share.buffers);
}

void paintPeakShares(QPainter& painter, const Theme& theme, QRectF line, const Plan& plan) {
    drawText(painter, line, QString("WHAT FILLS THE PEAK (STEP %1)").arg(plan.peakStep.value),
             {theme.muted, 11, QFont::Bold});
    const std::vector<Share> shares = whatFills(plan, plan.peakStep);
    for (const Share& share : std::span(shares).first(std::min(shares.size(), reportedShares))) {
        line.translate(0, line.height());
        fillRounded(painter, {line.left(), line.center().y() - 5, 10, 10}, colorOf(share.role), 2.5);
        drawText(painter, line.adjusted(16, 0, -80, 0), shareText(plan, share), {theme.text, 12});
        drawText(painter, line, sizeText(share.bytes), {theme.text, 12, QFont::Normal, Qt::AlignRight});
    }
}

void paintFindingLines(QPainter& painter, const Theme& theme, QRectF line, const Plan& plan) {
    drawText(painter, line, QString("FINDINGS (%1)").arg(plan.findings.size()),
             {theme.muted, 11, QFont::Bold});
    QRectF rest(line.bottomLeft() + QPointF(0, 2), QPointF(line.right(), reportSize.height() - 4));
    painter.setFont(fontOf(12));
    for (const Finding& finding : plan.findings) {
        const QString text = qText(nameOf(finding.level)) + ": " + qText(finding.message);
        const QRectF needed = painter.boundingRect(rest, Qt::TextWordWrap, text);
        if (needed.height() > rest.height()) {
            break;
        }
        painter.setPen(finding.level == Level::Error ? theme.bad : theme.text);
        painter.drawText(rest, Qt::TextWordWrap, text);
        rest.setTop(rest.top() + needed.height() + 4);
    }
}

void paintReport(QPaintDevice& device, const Plan& plan) {
    const Theme theme = lightTheme();
    const TimelineScene scene(PlanPtr(PlanPtr(), &plan));
    const double width = reportSize.width();
    const double footer = reportSize.height() - 130;
    QPainter painter(&device);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(QRect({}, reportSize), theme.page);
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
    paintTimeline(painter, theme, TimeAxisLayout({0, top + 22, width, footer - top - 30}, scene), scene,
                  scene.bounds);
    drawLevel(painter, {24, 0, width - 44, 0}, footer - 6, theme.rule);
    if (plan.live.has(plan.peakStep)) {
        paintPeakShares(painter, theme, {24, footer, 440, 20}, plan);
    }
    if (!plan.findings.empty()) {
        paintFindingLines(painter, theme, {504, footer, width - 524, 20}, plan);
    }
}

void writeSvgReport(QBuffer& file, const Plan& plan) {
    QSvgGenerator svg;
    svg.setOutputDevice(&file);
    svg.setSize(reportSize);
    svg.setViewBox(QRect({}, reportSize));
    svg.setResolution(96);
    svg.setTitle(planCaption(plan).toHtmlEscaped());  // QSvgGenerator writes it as it is.
    svg.setDescription("A memory plan: time runs right, addresses run up.");
    paintReport(svg, plan);
}

void writePngReport(QBuffer& file, const Plan& plan) {
    constexpr int density = 2;
    QImage image(reportSize * density, QImage::Format_RGB32);
    image.setDevicePixelRatio(density);
    paintReport(image, plan);
    image.save(&file, "PNG");
}

void writePdfReport(QBuffer& file, const Plan& plan) {
    QPdfWriter pdf(&file);
    pdf.setTitle(planCaption(plan));
    pdf.setCreator("arenascope");
    pdf.setResolution(96);
    pdf.setPageSize(QPageSize(QSizeF(reportSize) / 96, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintReport(pdf, plan);
}

}  // namespace

std::string drawnReport(const Plan& plan, std::string_view extension) {
    static const std::map<std::string_view, void (*)(QBuffer&, const Plan&)> writers{
        {".svg", writeSvgReport}, {".png", writePngReport}, {".pdf", writePdfReport}};
    require(writers.contains(extension), "cannot draw a '{}' file; choose .svg, .png or .pdf", extension);
    const HeadlessFonts fonts;
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    writers.at(extension)(file, plan);
    return file.data().toStdString();
}

}  // namespace arenascope
