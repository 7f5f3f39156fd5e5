#pragma once

#include "app/widgets/drawing.h"
#include "core/reports/page.h"
#include "core/workflows/remedies/remedies.h"

namespace arenascope {

/// The words under a drawn report's timeline: the sections of the summary, the remedies, and what it was made
/// from. They are set in two columns.
class ReportText {
public:
    ReportText(const Plan& plan, const Remedies& remedies, double width);

    [[nodiscard]] int height() const { return static_cast<int>(std::max(bottoms_[0], bottoms_[1])); }
    void paint(QPainter& painter, const Theme& theme, QPointF corner) const;

    enum class Look : std::int8_t { Plain, Heading, Error };

private:
    struct Paragraph {
        QRectF box;
        QString text;
        Look look = Look::Plain;
    };

    void addSection(const PageSection& section);
    void addParagraph(std::size_t column, const std::string& text, Look look);

    double width_;
    std::array<double, 2> bottoms_{};
    std::vector<Paragraph> paragraphs_;
};

}  // namespace arenascope
