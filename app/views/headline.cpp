#include "app/views/headline.h"

#include "app/document/wording.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

TextStyle figureStyle(const QColor& color = {}) {
    return {color, 28, QFont::Bold};
}

constexpr double figureGap = 22;
constexpr int headlinePixels = 12;

}  // namespace

Headline::Headline(const Plan& plan) : faulty(plan.hasErrors()) {
    figure = (plan.hasUnknownSizes ? "≥ " : plan.estimated ? "≈ " : "") + sizeText(plan.requiredBytes);
    if (plan.requiredBytes == plan.totalBytes) {
        parts = QString("lower bound %1, peak at step %2")
                    .arg(sizeText(plan.lowerBound))
                    .arg(plan.peakStep.value);
    } else {
        parts = QString("%1 %2 (bound %3) + %4 outside")
                    .arg(plan.arenas.size() == 1 ? "arena" : "arenas", sizeText(plan.totalBytes),
                         sizeText(plan.lowerBound), sizeText(plan.requiredBytes - plan.totalBytes));
    }
    const auto errors = std::ranges::count(plan.findings, Level::Error, &Finding::level);
    if (const std::optional<std::string> gaps = gapsText(plan)) {
        health = qText(*gaps) + " · ";
    }
    health += faulty ? "plan checked: " + qText(counted(errors, "error")) : "plan checked, no collisions";
}

double Headline::width() const {
    const TextStyle line{{}, headlinePixels};
    return textWidth(figure, figureStyle()) + figureGap +
           std::max(textWidth(parts, line), textWidth(health, line));
}

void Headline::paint(QPainter& painter, const Theme& theme, const QRectF& area) const {
    drawText(painter, area, figure, figureStyle(theme.text));
    const QRectF lines = area.adjusted(textWidth(figure, figureStyle()) + figureGap, 0, 0, 0);
    drawText(painter, lines.translated(0, -9), parts, {theme.muted, headlinePixels});
    drawText(painter, lines.translated(0, 9), health, {faulty ? theme.bad : theme.muted, headlinePixels});
}

QString planCaption(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    QStringList parts{qText(plan.schedule.model ? plan.schedule.model->name : plan.schedule.origin.name)};
    if (const std::string device = deviceText(options.device); !device.empty()) {
        parts << qText(device);
    }
    if (plan.verdict) {
        parts << qText(budgetText(*plan.verdict));
    }
    if (options.runtime.name) {
        parts << qText(nameOf(*options.runtime.name));
    }
    if (options.runtime.planner) {
        parts << qText(nameOf(*options.runtime.planner));
    }
    if (options.training.mode == Mode::Training) {
        parts << "training";
    }
    return parts.join(" · ");
}

}  // namespace arenascope
