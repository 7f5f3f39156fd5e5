#include "app/reports/report_text.h"

#include "app/document/wording.h"
#include "core/reports/plan_sections.h"
#include "core/reports/provenance.h"
#include "core/reports/remedies_section.h"

namespace arenascope {
namespace {

constexpr double columnGap = 40;
constexpr int wrapping = Qt::TextWordWrap;

using Look = ReportText::Look;

QFont paragraphFont(Look look) {
    return fontOf(12, look == Look::Heading ? QFont::Bold : QFont::Normal);
}

}  // namespace

ReportText::ReportText(const Plan& plan, const Remedies& remedies, double width) : width_(width) {
    constexpr std::size_t mostFindings = 8;
    for (const PageSection& section :
         {requiredSection(plan), peakSection(plan),
          plan.findings.empty() ? PageSection() : findingsSection(plan, mostFindings),
          remediesSection(remedies), provenanceSection(plan)}) {
        if (!section.empty()) {
            addSection(section);
        }
    }
}

void ReportText::addSection(const PageSection& section) {
    constexpr std::size_t mostRows = 14;
    const std::size_t column = bottoms_[1] < bottoms_[0] ? 1 : 0;
    addParagraph(column, section.heading, Look::Heading);
    auto rows = section.rows;
    if (rows.size() > mostRows) {
        // A row without a name only itemises the one above it, so these go first.
        std::erase_if(rows, [](const auto& cells) { return cells.front().empty(); });
    }
    for (std::vector<std::string> cells : std::span(rows).first(std::min(rows.size(), mostRows))) {
        std::erase(cells, "");
        addParagraph(column, fmt::to_string(fmt::join(cells, " · ")), Look::Plain);
    }
    if (rows.size() > mostRows) {
        addParagraph(column, fmt::format("and {} more", rows.size() - mostRows), Look::Plain);
    }
    for (const PageLine& line : section.lines) {
        addParagraph(column, line, line.isError ? Look::Error : Look::Plain);
    }
    bottoms_.at(column) += 16;
}

void ReportText::addParagraph(std::size_t column, const std::string& text, Look look) {
    constexpr double tallest = 200;
    const double width = (width_ - columnGap) / 2;
    QRectF box(static_cast<double>(column) * (width + columnGap), bottoms_.at(column) + 3, width, tallest);
    // A picture's fonts are a little wider than the screen's, so the lines are counted in less room.
    const QRectF needed =
        QFontMetricsF(paragraphFont(look)).boundingRect(box.adjusted(0, 0, -12, 0), wrapping, qText(text));
    box.setHeight(std::min(needed.height(), tallest));
    bottoms_.at(column) = box.bottom();
    paragraphs_.push_back({box, qText(text), look});
}

void ReportText::paint(QPainter& painter, const Theme& theme, QPointF corner) const {
    for (const auto& [box, text, look] : paragraphs_) {
        painter.setFont(paragraphFont(look));
        painter.setPen(look == Look::Error ? theme.bad : theme.text);
        painter.drawText(box.translated(corner).adjusted(0, 0, 0, 2), wrapping, text);
    }
}

}  // namespace arenascope
