#include "app/lessons/handout.h"

#include <QBuffer>
#include <QSvgGenerator>

#include "app/lessons/solution.h"
#include "app/views/timeline_painter.h"
#include "core/base/embedded.h"
#include "core/formats/origin.h"
#include "core/reports/plan_sections.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

std::string handoutPage(const std::string& title, const std::string& subtitle, const std::string& body) {
    return fmt::format(fmt::runtime(embeddedText("handout.html")), fmt::arg("title", htmlEscaped(title)),
                       fmt::arg("subtitle", htmlEscaped(subtitle)),
                       fmt::arg("style", embeddedText("report.css")), fmt::arg("body", body));
}

std::string handoutFigure(const PlanPtr& plan, const TimelineOverlay& overlay = {}) {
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
        paintTimeline(painter, lightTheme(), TimeAxisLayout(area, scene), scene, scene.bounds, overlay);
    }
    return fmt::format(
        "<figure><img alt=\"The timeline\" src=\"data:image/svg+xml;base64,{}\">"
        "<figcaption class=\"quiet\">{}: {}</figcaption></figure>\n",
        file.data().toBase64().toStdString(), htmlEscaped(originName(plan->schedule)),
        htmlEscaped(setupText(plan->schedule.options)));
}

/// What a learner would look up in the window's table. Too long for paper, it is left out.
std::string handoutSizes(const Plan& plan) {
    constexpr std::size_t mostListed = 20;
    std::string sizes;
    for (const Buffer& buffer : plan.schedule.buffers) {
        sizes += fmt::format("{}{}: {}", sizes.empty() ? "" : " · ", buffer.key, roundedSize(buffer.size));
    }
    return plan.schedule.buffers.size() > mostListed
               ? ""
               : fmt::format("<p class=\"quiet\">{}</p>\n", htmlEscaped(sizes));
}

std::string roomToAnswer(const LessonTask& task) {
    std::string html;
    for (const LessonTask::Choice& choice : task.choices) {
        html += fmt::format("<p>&#9744; {}</p>\n", htmlEscaped(choice.label));
    }
    return html + (task.kind == TaskKind::Pack ? "<div class=\"squared\"></div>\n"
                   : task.choices.empty()      ? "<p class=\"blank\">Your answer:</p>\n"
                                               : "");
}

std::string keyEntry(const LessonPage& page, std::size_t number) {
    const Solution solution(page);
    std::string lines;
    for (const Solution::Score& score : solution.scores()) {
        lines += fmt::format("<li>{}: {}</li>", htmlEscaped(score.label), roundedSize(score.bytes));
    }
    return fmt::format("<h3>{}. {}</h3>\n<p><strong>Answer: {}</strong></p>\n<ul>{}</ul>\n{}{}", number,
                       htmlEscaped(page.heading), htmlEscaped(solution.answer()), lines,
                       markdownAsHtml(solution.filled(page.explanation)),
                       page.task->options == page.options && page.task->choices.empty()
                           ? ""
                           : handoutFigure(solution.plan()));
}

}  // namespace

std::string lessonHandout(const Lesson& lesson) {
    std::string body;
    const LessonPage* pictured = nullptr;
    for (std::size_t number = 0; const LessonPage& page : lesson.pages) {
        within(lesson.source.string(), [&] {
            body += fmt::format("<section>\n<h2>{}. {}</h2>\n", ++number, htmlEscaped(page.heading));
            if (pictured == nullptr ||
                (page.task && (pictured->file != page.file || pictured->options != page.options))) {
                const PlanPtr plan = openPlan(page.file, page.options).plan;
                body += handoutFigure(plan, {.marksPeakAndBound = false}) + handoutSizes(*plan);
                pictured = &page;
            }
            const bool hasGoal = page.task && page.task->hasGoal();
            body += markdownAsHtml(hasGoal ? Solution(page).filled(page.text) : page.text);
            body += (page.task ? roomToAnswer(*page.task) : "") + "</section>\n";
        });
    }
    return handoutPage(lesson.title, counted(lesson.minutes, "minute"), body);
}

std::string answerKey(const std::vector<Lesson>& lessons) {
    std::string body;
    for (const Lesson& lesson : lessons) {
        body += fmt::format("<section>\n<h2>{}</h2>\n", htmlEscaped(lesson.title));
        for (std::size_t number = 0; const LessonPage& page : lesson.pages) {
            ++number;
            body += page.task ? within(lesson.source.string(), [&] { return keyEntry(page, number); }) : "";
        }
        body += "</section>\n";
    }
    return handoutPage("Answer key", "Every figure comes from the planner.", body);
}

}  // namespace arenascope
