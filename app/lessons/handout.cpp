#include "app/lessons/handout.h"

#include "app/lessons/handout_figures.h"
#include "app/lessons/lesson_text.h"
#include "app/lessons/solution.h"
#include "core/base/embedded.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/options/option.h"
#include "core/reports/page.h"
#include "core/workflows/open_plan.h"

namespace arenascope {
namespace {

std::string handoutPage(const std::string& title, const std::string& subtitle, const std::string& body) {
    return fmt::format(
        fmt::runtime(embeddedText("handout.html")), fmt::arg("title", htmlEscaped(title)),
        fmt::arg("subtitle", htmlEscaped(subtitle)),
        fmt::arg("style", fmt::format("{}{}", embeddedText("report.css"), embeddedText("handout.css"))),
        fmt::arg("body", body));
}

std::string figureOf(const LessonPage& page) {
    if (page.file.empty() || page.figure == Figure::None) {
        return {};
    }
    const PlanPtr plan = openPlan(page.file, page.options).plan;
    return page.figure == Figure::Arena ? arenaFigure(plan, false)
                                        : lifetimesFigure(plan, bufferNamed(*plan, page.select));
}

std::string questionOf(const LessonPage& page) {
    const LessonTask& task = *page.task;
    const Solution solution(page);
    std::string html = markdownAsHtml(task.hasGoal() ? solution.filled(page.text) : page.text, Medium::Paper);
    for (const LessonTask::Choice& choice : task.choices) {
        html += fmt::format("<p>&#9744; {}</p>\n", htmlEscaped(choice.label));
    }
    return html + (task.kind == TaskKind::Pack ? packingGrid(*solution.plan())
                   : task.choices.empty()      ? "<p class=\"blank\">Your answer:</p>\n"
                                               : "");
}

std::string lessonHandout(const Lesson& lesson) {
    std::string body;
    std::string lastFigure;
    for (std::size_t number = 0; const LessonPage& page : lesson.pages) {
        body += fmt::format("<section class=\"page\">\n<h2>Part {}: {}</h2>\n", ++number,
                            htmlEscaped(page.heading));
        if (const std::string figure = figureOf(page);
            !figure.empty() && std::exchange(lastFigure, figure) != figure) {
            body += figure;
        }
        body += (page.task ? questionOf(page) : markdownAsHtml(page.text, Medium::Paper)) + "</section>\n";
    }
    return handoutPage(lesson.numberedTitle(), counted(lesson.minutes, "minute"), body);
}

/// A goal is part of its question, so the key tells how to reach it.
std::string answerOnPaper(const LessonPage& page, const Solution& solution) {
    std::vector<std::string> parts;
    if (page.task->kind == TaskKind::Pack) {
        const Plan& plan = *solution.plan();
        for (const BufferId id : plan.schedule.buffers.indexes()) {
            parts.push_back(
                fmt::format("{} at {}", plan.labels().ofBuffer(id), roundedSize(plan.offsets[id])));
        }
        return fmt::format("one way is {}", fmt::join(parts, ", "));
    }
    for (const Option& option : optionTable()) {
        const std::vector<std::string> values = option.values(solution.options());
        if (page.task->kind == TaskKind::Reach && values != option.values(page.options)) {
            parts.push_back(option.isSwitch() ? std::string(option.label)
                                              : fmt::format("{}: {}", option.label, fmt::join(values, ", ")));
        }
    }
    return parts.empty() ? solution.answer()
                         : fmt::format("{}, which gives {}", fmt::join(parts, "; "), solution.answer());
}

std::string keyEntry(const LessonPage& page, std::size_t number) {
    const Solution solution(page);
    const LessonTask& task = *page.task;
    std::string html =
        fmt::format("<section class=\"page\">\n<h3>Part {}: {}</h3>\n", number, htmlEscaped(page.heading));
    html += task.key.empty() ? fmt::format("<p><strong>Answer: {}</strong></p>\n",
                                           htmlEscaped(answerOnPaper(page, solution)))
                             : markdownAsHtml("**Answer:** " + solution.filled(task.key), Medium::Paper);
    std::string scores;
    for (const Solution::Score& score : solution.scores()) {
        scores += fmt::format("<li>{}: {}</li>", htmlEscaped(score.label), roundedSize(score.bytes));
    }
    html += scores.empty() ? "" : "<ul>" + scores + "</ul>\n";
    html += markdownAsHtml(solution.filled(page.explanation), Medium::Paper);
    const bool showsNewPlan = task.options != page.options && task.choices.empty();
    return html + (showsNewPlan ? arenaFigure(solution.plan(), true) : "") + "</section>\n";
}

std::string answerKey(const std::vector<Lesson>& lessons) {
    std::string body;
    for (const Lesson& lesson : lessons) {
        body += fmt::format("<h2>{}</h2>\n", htmlEscaped(lesson.numberedTitle()));
        for (std::size_t number = 0; const LessonPage& page : lesson.pages) {
            ++number;
            body += page.task ? within(lesson.source.string(), [&] { return keyEntry(page, number); }) : "";
        }
    }
    return handoutPage("Answer key", "Every size and step comes from the planner.", body);
}

}  // namespace

std::map<Path, std::string> handoutFiles(const std::vector<Lesson>& lessons, const Path& folder) {
    std::map<Path, std::string> files{{folder / "answer-key.html", answerKey(lessons)}};
    for (const Lesson& lesson : lessons) {
        const Path output = folder / lesson.source.filename().replace_extension(".html");
        requireNotInput(output, {lesson.source});
        const std::string html = within(lesson.source.string(), [&] { return lessonHandout(lesson); });
        require(files.emplace(output, html).second, "{}: two pages would have this name", output.string());
    }
    return files;
}

}  // namespace arenascope
