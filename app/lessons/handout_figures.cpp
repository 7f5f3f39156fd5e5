#include "app/lessons/handout_figures.h"

#include <QBuffer>
#include <QSvgGenerator>
#include <numeric>

#include "app/document/wording.h"
#include "app/views/timeline/timeline_painter.h"
#include "core/formats/origin.h"
#include "core/reports/plan_sections.h"

namespace arenascope {
namespace {

constexpr std::size_t mostChartRows = 24;
constexpr std::size_t mostChartSteps = 48;

std::string stepNumbersRow(const Schedule& schedule) {
    std::string row = "<tr><th>step</th>";
    for (const StepIndex step : schedule.steps.indexes()) {
        row += fmt::format("<th>{}</th>", step);
    }
    return row + "</tr>\n";
}

std::string stepNamesRow(const Plan& plan) {
    std::string row = R"(<tr class="types"><th></th>)";
    for (const Step& step : plan.schedule.steps) {
        row += fmt::format("<th><span>{}</span></th>", htmlEscaped(plan.labels().ofStep(step)));
    }
    return row + "</tr>\n";
}

std::string lifetimeRow(const Plan& plan, BufferId id) {
    const Buffer& buffer = plan.schedule.buffers[id];
    std::string row = fmt::format("<tr><th>{}: {}</th>", htmlEscaped(plan.labels().ofBuffer(id)),
                                  shortSizeText(buffer.size).toStdString());
    for (const StepIndex step : plan.schedule.steps.indexes()) {
        const bool isUsed = plan.uses[id].empty() || std::ranges::binary_search(plan.uses[id], step);
        row += !buffer.aliveAt(step) ? "<td></td>"
               : isUsed              ? R"(<td class="used"></td>)"
                                     : R"(<td class="waits"></td>)";
    }
    return row + "</tr>\n";
}

}  // namespace

std::string arenaFigure(const PlanPtr& plan, bool marksPeakAndBound) {
    constexpr QRect area(0, 0, 860, 400);
    QBuffer file;
    {
        QSvgGenerator svg;
        svg.setOutputDevice(&file);
        svg.setViewBox(area);
        svg.setResolution(96);
        QPainter painter(&svg);
        painter.fillRect(area, lightTheme().page);
        const TimelineScene scene(plan);
        paintTimeline(painter, lightTheme(), TimelineLayout(area, scene), scene, scene.time,
                      {.marksPeakAndBound = marksPeakAndBound});
    }
    return fmt::format(
        "<figure><img alt=\"The timeline\" src=\"data:image/svg+xml;base64,{}\">"
        "<figcaption class=\"quiet\">{}: {}</figcaption></figure>\n",
        file.data().toBase64().toStdString(), htmlEscaped(originName(plan->schedule)),
        htmlEscaped(setupText(plan->schedule.options)));
}

std::string lifetimesFigure(const PlanPtr& plan, BufferId selected) {
    const Schedule& schedule = plan->schedule;
    const bool showsAll = schedule.buffers.size() <= mostChartRows;
    std::vector<std::string> rows;
    for (const BufferId id : schedule.buffers.indexes()) {
        const Buffer& buffer = schedule.buffers[id];
        if (buffer.arena.valid() &&
            (showsAll || id == selected || buffer.role == Role::Activation || buffer.role == Role::Input)) {
            rows.push_back(lifetimeRow(*plan, id));
        }
    }
    if (rows.size() > mostChartRows || schedule.steps.size() > mostChartSteps) {
        return arenaFigure(plan, false);
    }
    return fmt::format(
        "<figure><div class=\"scrolls\"><table class=\"chart\">\n{}{}{}</table></div>\n<figcaption "
        "class=\"quiet\">The {} of {}. "
        "A cell is filled while the buffer is alive{}.</figcaption></figure>\n",
        schedule.model ? stepNamesRow(*plan) : "", stepNumbersRow(schedule), fmt::join(rows, ""),
        showsAll ? "buffers" : "activations", htmlEscaped(originName(schedule)),
        schedule.model ? ": dark where the step uses it, pale where it waits" : "");
}

std::string packingGrid(const Plan& goal) {
    constexpr std::int64_t mostRows = 32;
    std::int64_t unit = 0;
    for (const Buffer& buffer : goal.schedule.buffers) {
        unit = std::gcd(unit, buffer.size.value);
    }
    unit = std::max({unit, (goal.totalBytes.value + mostRows - 1) / mostRows, std::int64_t{1}});
    std::string rows;
    for (std::int64_t row = (goal.totalBytes.value + unit - 1) / unit - 1; row >= 0; --row) {
        rows += fmt::format("<tr><th>{}</th>", shortSizeText(Bytes(row * unit)).toStdString());
        for (std::size_t step = 0; step < std::min(goal.schedule.steps.size(), mostChartSteps); ++step) {
            rows += "<td></td>";
        }
        rows += "</tr>\n";
    }
    return fmt::format(
        "<figure><div class=\"scrolls\"><table class=\"chart\">\n{}{}</table></div>\n<figcaption "
        "class=\"quiet\">Each row starts "
        "at the offset on its left.</figcaption></figure>\n",
        rows, goal.schedule.steps.size() <= mostChartSteps ? stepNumbersRow(goal.schedule) : "");
}

}  // namespace arenascope
