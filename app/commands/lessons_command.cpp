#if ARENASCOPE_GUI

#include "app/commands/command.h"
#include "app/lessons/handout.h"
#include "app/reports/headless_fonts.h"

namespace arenascope {
namespace {

class LessonsCommand : public Command {
public:
    explicit LessonsCommand(Flags& flags) {
        flags.repeated(
            "--lesson", "FILE|N", [this](const std::string& name) { files_.push_back(lessonPath(name)); },
            "A lesson of your own, or a bundled one by number; may be repeated. Default: all bundled ones");
        flags.outputFolder("--output-dir", folder_,
                           "Write a handout for each lesson, and answer-key.html, into this folder");
    }

    ExitStatus run() override {
        std::vector<Lesson> lessons;
        for (const Path& file : files_.empty() ? bundledLessons() : files_) {
            lessons.push_back(loadLesson(file));
        }
        if (!folder_.empty()) {
            exportHandouts(lessons);
            return ExitStatus::Done;
        }
        for (const Lesson& lesson : lessons) {
            fmt::print("{} ({})\n", printable(lesson.numberedTitle()), counted(lesson.minutes, "minute"));
        }
        fmt::print("\nTake one with `arenascope --lesson N`, or from the window's Learn menu.\n");
        return ExitStatus::Done;
    }

private:
    void exportHandouts(const std::vector<Lesson>& lessons) const {
        const HeadlessFonts fonts;
        const std::map<Path, std::string> pages = handoutFiles(lessons, folder_);
        makeOutputFolder(folder_);
        for (const auto& [output, html] : pages) {
            writeFile(output, html);
            fmt::print("{}\n", output.string());
        }
    }

    std::vector<Path> files_;
    Path folder_;
};

const CommandEntry lessonsEntry("lessons", "List the lessons, or export them as handouts with an answer key",
                                makeCommand<LessonsCommand>);

}  // namespace
}  // namespace arenascope

#endif
