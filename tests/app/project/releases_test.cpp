#include <QDir>
#include <QRegularExpression>
#include <nlohmann/json.hpp>

#include "app/document/settings.h"
#include "app/lessons/handout.h"
#include "core/devices/boards.h"
#include "core/execution/execution.h"
#include "core/formats/checkpoint.h"
#include "core/formats/firmware_json.h"
#include "core/formats/plan_json.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// tests/released has a folder for each release that changed a format, with files that it wrote.
class ReleasesTest : public QObject {
    Q_OBJECT

    static void addReleasedFiles(const QString& pattern) {
        QTest::addColumn<Path>("file");
        const QDir releases(sourcePath("tests/released").c_str());
        for (const QFileInfo& release : releases.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            for (const QFileInfo& file : QDir(release.filePath()).entryInfoList({pattern})) {
                QTest::newRow(qPrintable(releases.relativeFilePath(file.filePath())))
                    << file.filesystemFilePath();
            }
        }
    }

    static ModelPtr modelBeside(const Path& file) { return loadModel(file.parent_path() / "model.circle"); }

    static bool isWording(const std::string& place) {
        return place.ends_with("/why") || place.ends_with("/message") || place.ends_with("/made_by");
    }

private slots:
    void plansOpenWholeAndRun_data() { addReleasedFiles("*.json"); }
    void plansOpenWholeAndRun() {
        QFETCH(const Path, file);
        const PlanPtr plan = loadPlan(file, modelBeside(file));
        // A finding's level may be corrected, which moves it in the list.
        const auto fieldsOf = [](const std::string& text) {
            nlohmann::json json = nlohmann::json::parse(text);
            std::ranges::stable_sort(
                json["findings"].get_ref<nlohmann::json::array_t&>(), {},
                [](const nlohmann::json& finding) { return finding["kind"].get<std::string>(); });
            return json.flatten();
        };
        const nlohmann::json saved = fieldsOf(readFile(file));
        const nlohmann::json again = fieldsOf(planJson(*plan));
        for (const auto& [place, value] : saved.items()) {
            const bool isJudgedAfresh =
                isWording(place) || place.ends_with("/level") || place.ends_with("/optimal");
            QVERIFY2(again.contains(place) && (isJudgedAfresh || again[place] == value), place.c_str());
        }
        Execution execution(plan, {.check = true});
        execution.run();
        QCOMPARE(execution.faults().empty(), !plan->hasErrors());
    }

    void firmwaresOpenWhole_data() { addReleasedFiles("*.firmware"); }
    void firmwaresOpenWhole() {
        QFETCH(const Path, file);
        const nlohmann::json saved = nlohmann::json::parse(readFile(file)).flatten();
        const nlohmann::json again =
            nlohmann::json::parse(firmwareJson(parseFirmware(readFile(file)))).flatten();
        for (const auto& [place, value] : saved.items()) {
            QVERIFY2(again.contains(place) && (isWording(place) || again[place] == value), place.c_str());
        }
    }

    void checkpointsOpenWhole_data() { addReleasedFiles("*.checkpoint"); }
    void checkpointsOpenWhole() {
        QFETCH(const Path, file);
        const PlanPtr plan =
            planModel(modelBeside(file),
                      {.runtime = {.name = parseName<Runtime>(file.stem().string(), "runtime")},
                       .training = {.mode = Mode::Training, .trainLayers = 3, .optimizer = Optimizer::Adam}});
        const Checkpoint checkpoint = parseCheckpoint(plan->schedule, loadFile(file, FileAccess::Map).bytes);
        QCOMPARE(checkpoint.steps, 3);
        QVERIFY(checkpointBytes(plan->schedule, checkpoint) == readFile(file));
    }

    void settingsOpenWhole_data() { addReleasedFiles("settings.conf"); }
    void settingsOpenWhole() {
        QFETCH(const Path, file);
        const QSettings saved(file.c_str(), QSettings::IniFormat);
        Settings settings;
        for (const QString& key : saved.allKeys()) {
            settings.setValue(key, saved.value(key));
        }
        QVERIFY(settings.theme().dark);
        QCOMPARE(settings.theme().scale, 1.25);
        QCOMPARE(settings.recentFiles(), (std::vector<Path>{"/", "/tmp"}));
        settings.clear();
    }

    void boardTablesOpenWhole_data() { addReleasedFiles("boards.csv"); }
    void boardTablesOpenWhole() {
        QFETCH(const Path, file);
        const std::vector<Board> boards = parseBoards(readFile(file), file.string());
        QCOMPARE(std::ssize(boards), std::ranges::count(readFile(file), '\n') - 1);
        QCOMPARE(boardNamed(boards, "nucleo-f401re").ram, 98304_B);
        for (const Board& board : boards) {
            QCOMPARE(boardNamed(builtInBoards(), board.name).name, board.name);
        }
    }

    void lessonsOpenWhole_data() { addReleasedFiles("lesson.md"); }
    void lessonsOpenWhole() {
        QFETCH(const Path, file);
        const Lesson lesson = loadLesson(file);
        QCOMPARE(lesson.pages.size(), 3U);
        VERIFY_CONTAINS(QString::fromStdString(handoutFiles({lesson}, "").at("answer-key.html")),
                        "Planner: greedy, which gives 24.0 KiB");
    }

    void commandsKeepTheirFlags_data() { addReleasedFiles("flags.txt"); }
    void commandsKeepTheirFlags() {
        QFETCH(const Path, file);
        for (const QString& line : QString::fromStdString(readFile(file)).split('\n', Qt::SkipEmptyParts)) {
            QStringList flags = line.split(' ');
            const QString command = flags.takeFirst();
            const QString help =
                runProgram(command == "arenascope" ? QStringList{"--help"} : QStringList{command, "--help"})
                    .output;
            for (const QString& flag : flags) {
                QVERIFY2(help.contains(QRegularExpression("\n  (-.,)?" + flag + "[ ,]")),
                         qPrintable(command + " " + flag));
            }
        }
    }
};

const Suite<ReleasesTest> releasesTest;

}  // namespace arenascope::testing

#include "releases_test.moc"
