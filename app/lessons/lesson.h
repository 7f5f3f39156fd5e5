#pragma once

#include "core/base/files.h"
#include "core/planning/options/plan_options.h"
#include "core/planning/step.h"

namespace arenascope {

/// `Predict` a figure; `Choose` the options with the smallest arena; `Reach` a size by changing options;
/// `Pack` by hand down to the optimum; `Ask` a question whose right choices the lesson itself marks.
enum class TaskKind : std::int8_t { Predict, Choose, Reach, Pack, Ask };
constexpr auto namesOf(TaskKind /*tag*/) {
    return Names{"predict", "choose", "reach", "pack", "ask"};
}

enum class Measure : std::int8_t { Arena, LowerBound, Live, Size, Offset, PeakStep, First, Last };
constexpr auto namesOf(Measure /*tag*/) {
    return Names{"arena", "lower-bound", "live", "size", "offset", "peak-step", "first", "last"};
}

/// What a handout draws for a page.
enum class Figure : std::int8_t { Lifetimes, Arena, None };
constexpr auto namesOf(Figure /*tag*/) {
    return Names{"lifetimes", "arena", "none"};
}

/// Except for `Ask`, it holds no answer: that comes from planning.
struct LessonTask {
    struct Choice {
        std::string label;
        PlanOptions options;
        bool right = false;  ///< Only for `Ask`.
    };

    TaskKind kind = TaskKind::Predict;
    Measure measure = Measure::Arena;
    std::string buffer;   ///< The key of the buffer that is measured.
    StepIndex step;       ///< In which the live bytes are measured.
    PlanOptions options;  ///< Of the plan that has the answer.
    std::vector<Choice> choices;
    std::string hint;
    std::string key;  ///< Markdown for the answer key, where paper asks another question than the window.

    /// The learner works on the plan until it has a size that is told beforehand.
    [[nodiscard]] bool hasGoal() const { return kind == TaskKind::Reach || kind == TaskKind::Pack; }
};

struct LessonPage {
    std::string heading;
    std::string text;         ///< Markdown, which ends in the question.
    std::string explanation;  ///< Markdown, held back until the task is done.

    Path file;  ///< Empty for a page of text alone.
    PlanOptions options;
    std::string view = "arena";
    std::string select;
    Figure figure = Figure::Lifetimes;
    std::optional<LessonTask> task;
};

struct Lesson {
    Path source;
    std::string title;
    std::int32_t minutes = 0;
    std::vector<LessonPage> pages;
};

/// The format of docs/lessons.md.
Lesson loadLesson(const Path& path);

/// The files of the lessons that come with the program, in their order.
std::vector<Path> bundledLessons();

/// A bundled lesson for its number; any other text is a path.
Path lessonPath(const std::string& numberOrPath);

}  // namespace arenascope
