#pragma once

#include "core/base/files.h"
#include "core/planning/options/plan_options.h"
#include "core/planning/step.h"

namespace arenascope {

/// `Predict` a figure; `Choose` the options with the smallest arena; `Reach` a size by changing options;
/// `Pack` by hand down to the optimum; `Ask` a question whose right choices the lesson itself marks; reach a
/// size with a planner of one's `Own`.
enum class TaskKind : std::int8_t { Predict, Choose, Reach, Pack, Ask, Own };
constexpr auto namesOf(TaskKind /*tag*/) {
    return Names{"predict", "choose", "reach", "pack", "ask", "own-planner"};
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
    std::string buffer;   ///< The label or the key of the buffer that is measured.
    std::string arena;    ///< The one that is measured; empty for all together.
    StepIndex step;       ///< In which the live bytes are measured.
    PlanOptions options;  ///< Of the plan that has the answer.
    std::vector<Choice> choices;
    std::string hint;
    std::string key;  ///< Markdown for the answer key, where paper asks another question than the window.

    /// The learner works on the plan until it has a size that is told beforehand.
    [[nodiscard]] bool hasGoal() const {
        return kind == TaskKind::Reach || kind == TaskKind::Pack || kind == TaskKind::Own;
    }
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

    /// "3. Fragmentation", if its file's name begins with a number.
    [[nodiscard]] std::string numberedTitle() const;
};

/// The format of docs/lessons.md.
Lesson loadLesson(const Path& path);

/// The files of the lessons that come with the program, in their order. Fails if there are none.
std::vector<Path> bundledLessons();

/// A bundled lesson for its number; any other text is a path.
Path lessonPath(const std::string& numberOrPath);

}  // namespace arenascope
