#include "app/views/headline.h"

#include "app/document/wording.h"
#include "core/planning/options/runtime_traits.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

TextStyle figureStyle(const QColor& color = {}) {
    return {color, 28, QFont::Bold};
}

constexpr double figureGap = 18;
constexpr int headlinePixels = 12;
constexpr const char* figureUnit = " bytes";

TextStyle unitStyle(const QColor& color = {}) {
    return {color, 15, QFont::DemiBold};
}

QString meaningOfFigure(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    const RuntimeTraits& runtime = traitsOf(options);
    const std::string device = deviceText(options);
    QString text = runtime.hasOneBlock ? "Tensor arena" : "RAM";
    if (runtime.ships && !isStock(options)) {
        text += " with these offsets";
    }
    if (!device.empty()) {
        text += " on " + qText(device);
    } else if (runtime.dependsOnCpu) {
        text += " on a 64-bit desktop; choose your device above";
    } else {
        text += runtime.ships ? " under " + qText(nameOf(runtime.runtime)) : QString(" for these buffers");
    }
    return text;
}

QString partsOfFigure(const Plan& plan) {
    const std::vector<UnplannedPart> unplanned = unplannedParts(plan);
    if (unplanned.empty()) {
        return QString("%1; lower bound %2, peak at step %3")
            .arg(sizeText(plan.requiredBytes), sizeText(plan.lowerBound))
            .arg(plan.peakStep.value);
    }
    QStringList parts{qText(plan.arenas.size() == 1 ? arenaTitle(plan, ArenaIndex(0)) : "arenas") + " " +
                      sizeText(plan.totalBytes)};
    if (constexpr std::size_t mostNamed = 3; unplanned.size() > mostNamed) {
        const UnplannedPart& largest = *std::ranges::max_element(unplanned, {}, &UnplannedPart::bytes);
        parts << partText(largest)
              << partText({.name = fmt::format("{} smaller parts", unplanned.size() - 1),
                           .bytes = plan.requiredBytes - plan.totalBytes - largest.bytes,
                           .exact = !plan.estimated});
    } else {
        for (auto part = unplanned.rbegin(); part != unplanned.rend(); ++part) {
            parts << partText(*part);
        }
    }
    return sizeText(plan.requiredBytes) + " = " + parts.join(" + ");
}

}  // namespace

Headline::Headline(const Plan& plan)
    : figure(hedgeSignOf(plan.certainty()) + qText(groupedDigits(plan.requiredBytes.value))),
      meaning(meaningOfFigure(plan)),
      parts(partsOfFigure(plan)),
      faulty(plan.hasErrors()) {
    const auto errors = std::ranges::count(plan.findings, Level::Error, &Finding::level);
    if (const std::optional<std::string> gaps = gapsText(plan)) {
        health = qText(*gaps) + " · ";
    }
    health += faulty ? "plan checked: " + qText(counted(errors, "error")) : "plan checked, no collisions";
}

double Headline::width() const {
    const TextStyle line{{}, headlinePixels};
    return textWidth(figure, figureStyle()) + textWidth(figureUnit, unitStyle()) + figureGap +
           std::max({textWidth(meaning, line), textWidth(parts, line), textWidth(health, line)});
}

void Headline::paint(QPainter& painter, const Theme& theme, const QRectF& area) const {
    drawText(painter, area, figure, figureStyle(theme.text));
    const QRectF unit = area.adjusted(textWidth(figure, figureStyle()), 0, 0, 0);
    drawText(painter, unit.translated(0, 5), figureUnit, unitStyle(theme.text));
    const QRectF lines = unit.adjusted(textWidth(figureUnit, unitStyle()) + figureGap, 0, 0, 0);
    drawText(painter, lines.translated(0, -16), meaning, {theme.text, headlinePixels});
    drawText(painter, lines, parts, {theme.muted, headlinePixels});
    drawText(painter, lines.translated(0, 16), health, {faulty ? theme.bad : theme.muted, headlinePixels});
}

QColor colorOf(const Theme& theme, Fit fit) {
    return fit == Fit::Fits ? theme.good : fit == Fit::Unknown ? theme.warning : theme.bad;
}

QString planCaption(const Plan& plan) {
    const PlanOptions& options = plan.schedule.options;
    QStringList parts{qText(plan.schedule.model ? plan.schedule.model->name : plan.schedule.origin.name)};
    if (const std::string device = deviceText(options); !device.empty()) {
        parts << qText(device);
    }
    if (plan.verdict) {
        parts << qText(budgetText(*plan.verdict));
    }
    if (options.runtime.name) {
        parts << qText(nameOf(*options.runtime.name));
    }
    if (options.runtime.planner && !traitsOf(options).generatesCode) {
        parts << qText(nameOf(*options.runtime.planner));
    }
    if (options.training.mode == Mode::Training) {
        parts << "training";
    }
    return parts.join(" · ");
}

}  // namespace arenascope
