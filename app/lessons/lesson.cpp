#include "app/lessons/lesson.h"

#include <QRegularExpression>
#include <QTextStream>
#include <algorithm>

#include "app/document/data_folder.h"
#include "app/lessons/lesson_text.h"
#include "core/formats/json/json_reader.h"
#include "core/formats/json/plan_fields.h"

namespace arenascope {
namespace {

/// The fields that are given replace those of `options`.
PlanOptions overlaidOptions(const JsonReader& json, std::string_view field, PlanOptions options) {
    if (json.has(field)) {
        json.member(field, [&](const JsonReader& given) {
            given.exactly([&](const JsonReader& each) { each.read(options); });
        });
    }
    return options;
}

LessonTask readTask(const JsonReader& json, const PlanOptions& shown) {
    LessonTask task{.kind = json.get<TaskKind>("task"), .options = overlaidOptions(json, "with", shown)};
    json.extra("hint", task.hint);
    json.extra("key", task.key);
    if (task.kind == TaskKind::Predict) {
        json.field("measure", task.measure);
        json.extra("buffer", task.buffer);
        json.extra("arena", task.arena);
        json.extra("step", task.step);
    } else if (task.kind == TaskKind::Choose || task.kind == TaskKind::Ask) {
        json.member("choices", [&](const JsonReader& list) {
            list.elements([&](const JsonReader& choice) {
                task.choices.push_back(
                    {choice.get<std::string>("label"), overlaidOptions(choice, "with", task.options)});
                if (task.kind == TaskKind::Ask) {
                    choice.extra("right", task.choices.back().right);
                }
            });
        });
        require(task.choices.size() > 1, "a choice needs two entries or more");
        require(task.kind != TaskKind::Ask || std::ranges::any_of(task.choices, &LessonTask::Choice::right),
                "mark at least one choice with \"right\": true");
    } else if (task.kind == TaskKind::Pack) {
        task.options.runtime.planner = Planner::Optimal;
    }
    return task;
}

Path lessonInput(const Path& lesson, const std::string& name) {
    const Path beside = lesson.parent_path() / name;
    const Path sample = dataFolder() / "samples" / name;
    require(std::filesystem::exists(beside) || std::filesystem::exists(sample),
            "'{}' is neither beside the lesson nor a sample", name);
    return std::filesystem::exists(beside) ? beside : sample;
}

void readPageData(const JsonReader& json, const Path& lesson, LessonPage& page) {
    if (json.has("open")) {
        page.file = lessonInput(lesson, json.get<std::string>("open"));
        page.options = {};
    }
    page.options = overlaidOptions(json, "options", page.options);
    json.extra("view", page.view);
    json.extra("select", page.select);
    json.extra("figure", page.figure);
    if (json.has("task")) {
        page.task = readTask(json, page.options);
    }
}

/// `section` is what follows a "## ".
LessonPage readPage(const QString& section, const Lesson& lesson) {
    static const QRegularExpression dataBlock(
        R"(^```lesson *\n(.*?)^``` *$)",
        QRegularExpression::MultilineOption | QRegularExpression::DotMatchesEverythingOption);
    LessonPage page{.heading = section.section('\n', 0, 0).trimmed().toStdString()};
    if (!lesson.pages.empty()) {
        page.file = lesson.pages.back().file;
        page.options = lesson.pages.back().options;
    }
    const QString body = section.section('\n', 1);
    const QRegularExpressionMatch data = dataBlock.match(body);
    page.text = body.left(data.capturedStart()).toStdString();
    within(fmt::format("page '{}'", page.heading), [&] {
        if (data.hasMatch()) {
            JsonReader::document(data.captured(1).toStdString(), [&](const JsonReader& root) {
                root.exactly([&](const JsonReader& json) { readPageData(json, lesson.source, page); });
            });
            (page.task ? page.explanation : page.text) += body.mid(data.capturedEnd()).toStdString();
        }
        require(!page.file.empty() || !page.task || page.task->kind == TaskKind::Ask,
                "this task needs a file: name one to \"open\", here or on an earlier page");
    });
    for (std::string* markdown : {&page.text, &page.explanation}) {
        *markdown = withPictures(*markdown, std::filesystem::absolute(lesson.source).parent_path());
    }
    return page;
}

}  // namespace

std::string Lesson::numberedTitle() const {
    const std::string name = source.filename().string();
    const std::size_t digits = name.find_first_not_of("0123456789");
    return digits > 0 && digits < name.size() ? fmt::format("{}. {}", name.substr(0, digits), title) : title;
}

Lesson loadLesson(const Path& path) {
    static const QRegularExpression title("^# +(.+)$", QRegularExpression::MultilineOption);
    static const QRegularExpression length(R"((\d{1,3}) +minutes?\b)",
                                           QRegularExpression::CaseInsensitiveOption);
    const QByteArray content = QByteArray::fromStdString(readFile(path));
    const QString text = QTextStream(content).readAll().replace(QChar::Nbsp, ' ');
    const QStringList sections = text.split(QRegularExpression("\r\n?")).join('\n').split("\n## ");
    Lesson lesson{path, title.match(sections.front()).captured(1).trimmed().toStdString(),
                  length.match(sections.front()).captured(1).toInt()};
    within(path.string(), [&] {
        require(!lesson.title.empty() && lesson.minutes > 0 && sections.size() > 1,
                "a lesson starts with \"# Its title\" and a length such as \"5 minutes\", and each page with "
                "\"## \"");
        for (const QString& section : sections.mid(1)) {
            lesson.pages.push_back(readPage(section, lesson));
        }
    });
    return lesson;
}

std::vector<Path> bundledLessons() {
    std::vector<Path> files;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(dataFolder() / "lessons", absent)) {
        if (extensionOf(entry.path()) == ".md") {
            files.push_back(entry.path());
        }
    }
    require(!files.empty(), "{}: the lessons are missing; install or build arenascope again",
            (dataFolder() / "lessons").string());
    // So that "10-…" comes after "9-…".
    std::ranges::sort(files, {},
                      [](const Path& file) { return std::pair(file.filename().string().find('-'), file); });
    return files;
}

Path lessonPath(const std::string& numberOrPath) {
    if (!std::ranges::all_of(numberOrPath, [](unsigned char letter) { return std::isdigit(letter) != 0; })) {
        return numberOrPath;
    }
    const std::vector<Path> files = bundledLessons();
    const auto number = parseNumber<std::int32_t>(numberOrPath);
    require(number > 0 && number <= std::ssize(files), "there is no lesson {}; choose from 1 to {}", number,
            files.size());
    return files[number - 1];
}

}  // namespace arenascope
