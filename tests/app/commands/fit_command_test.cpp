#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

#include "core/formats/training_config.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class FitCommandTest : public QObject {
    Q_OBJECT

    static QString model() {
        return QString::fromStdString(sourcePath("sample_models/shapes.circle").string());
    }

    static QString shareOfNeed(const PlanOptions& options, int percent) {
        return QString::number(
            (planModel(loadModel(model().toStdString()), options)->requiredBytes * percent / 100).value);
    }

private slots:
    void checksTheRamAndTheFlashOfABoard() {
        QCOMPARE(runProgram({"fit", model(), "--board", "nucleo-f767zi"}).status, 0);
        QCOMPARE(runProgram({"fit", model(), "--board", "nucleo-f767zi", "--reserve", "511k"}).status, 1);

        const QTemporaryDir folder;
        writeFile(folder.filePath("ours.csv").toStdString(),
                  "name,cpu,ram,flash\ntiny,cortex-m4,1 MiB,1 KiB\n");
        const ProgramResult result =
            runProgram({"fit", model(), "--board", "tiny", "--boards", "ours.csv"}, folder.path());
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.output, "too large");
    }

    void combinesPassesAndModels_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("expected");
        QTest::newRow("flash") << "int8.tflite --budget 64k --flash 14k"
                               << "--strip";
        QTest::newRow("two models with one head") << "int8.tflite twin.tflite --budget 30k"
                                                  << "(?s)--tile.*--tile";
        QTest::newRow("a board") << "int8.tflite twin.tflite --board arduino-nano-33-ble --budget 36k"
                                 << "--board";
        QTest::newRow("fast bank") << "int8.tflite --bank fast=26k --bank slow=1M"
                                   << "faster bank";
    }

    void combinesPassesAndModels() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, expected);
        const QTemporaryDir folder;
        for (const char* name : {"int8.tflite", "twin.tflite"}) {
            QFile::copy(sourcePath("sample_models/int8.tflite").c_str(), folder.filePath(name));
        }
        const QString advice = runShell("arenascope fit --cpu cortex-m4 " + arguments, folder.path()).output;
        const QString first = advice.section("the least costly first", 1).section("  2. ", 0, 0);
        VERIFY_CONTAINS(advice.section("  2. ", 0, 0), QRegularExpression(expected));
        ProgramResult last;
        for (const auto& match : QRegularExpression("arenascope .*").globalMatch(first)) {
            last = runShell(match.captured(), folder.path());
            QVERIFY2(last.status == 0, qPrintable(match.captured() + last.errors));
        }
        VERIFY_CONTAINS(last.output, QRegularExpression(R"(: ([\d,]+) bytes)").match(first).captured(1));
    }

    void printsCommandsThatFit() {
        const QString budget = shareOfNeed({.shapes = {.batch = 4},
                                            .runtime = {.name = Runtime::Ideal},
                                            .training = {.mode = Mode::Training}},
                                           80);
        const ProgramResult result = runProgram(
            {"fit", model(), "--runtime", "ideal", "--mode", "training", "--batch", "4", "--budget", budget});
        QCOMPARE(result.status, 1);
        int commands = 0;
        const QString fitting = result.output.section("Smaller, but", 0, 0);
        for (const auto& match : QRegularExpression("arenascope (plan .*)").globalMatch(fitting)) {
            const QStringList words = QProcess::splitCommand(match.captured(1));
            QCOMPARE(runProgram(words).status, 0);
            ++commands;
        }
        QVERIFY(commands >= 3);
    }

    void writesAConfigThatFits() {
        const QTemporaryDir folder;
        const QString budget =
            shareOfNeed({.runtime = {.name = Runtime::OnertMicro}, .training = {.mode = Mode::Training}}, 80);
        const QStringList common{model(),    "--runtime", "onert-micro", "--mode",
                                 "training", "--budget",  budget};
        runProgram(QStringList{"fit", "-o", "train.cfg"} + common, folder.path());
        QVERIFY(!parseTrainingConfig(asData(readFile(folder.filePath("train.cfg").toStdString()))).empty());
        QCOMPARE(
            runProgram(QStringList{"plan", "--trainable-ops", "train.cfg"} + common, folder.path()).status,
            0);
    }

    void saysWhatSetsTheFloor() {
        VERIFY_CONTAINS(runProgram({"fit", model(), "--budget", "64"}).output,
                        "Nothing fits. The smallest plan found");
    }

    void needsALimitAndLetsAFlagOverrideTheBoard() {
        QCOMPARE(runProgram({"fit", model()}).status, 2);
        QCOMPARE(runProgram({"fit", model(), "--budget", "64", "--board", "esp32"}).status, 1);
    }
};

const Suite<FitCommandTest> fitCommandTest;

}  // namespace arenascope::testing

#include "fit_command_test.moc"
