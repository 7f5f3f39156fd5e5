#include <QProcess>
#include <QTemporaryDir>
#include <csignal>
#include <fmt/format.h>

#include "core/formats/npy.h"
#include "core/tables/csv_table.h"
#include "tests/support/program.h"
#include "tests/support/quadrant_task.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TrainCommandTest : public QObject {
    Q_OBJECT

    const QuadrantTask task{16};
    std::optional<QTemporaryDir> folder;

    [[nodiscard]] Path pathOf(const std::string& name) const {
        return Path(folder->path().toStdString()) / name;
    }

    static QStringList commandLine(const QString& rest) {
        return ("train --input x.npy --target y.npy --loss cross-entropy --optimizer adam --batch 4 " + rest)
            .split(' ');
    }

    [[nodiscard]] ProgramResult train(const QString& rest) const {
        return runProgram(commandLine(rest), folder->path());
    }

    [[nodiscard]] CsvTable lossesIn(const std::string& output) const {
        return CsvTable::withColumns(readFile(pathOf(output) / "loss.csv"), output, {"step", "loss"});
    }

private slots:
    void init() {
        folder.emplace();
        writeFile(pathOf("m.circle"), task.builder.serialize());
        writeFile(pathOf("x.npy"), npyOf(task.points.array));
        writeFile(pathOf("y.npy"), npyOf(task.classes.array));
    }

    void writesLossesWeightsAndAModelThatKeepsThem() {
        const ProgramResult result =
            train("m.circle --learning-rate 0.2 --epochs 10 --check --output-dir a --save t.circle");
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.errors, "step 40 of 40, epoch 10");
        VERIFY_CONTAINS(result.output, "Trained 40 steps");
        QCOMPARE(lossesIn("a").rows(), 40U);
        const std::string weights = fmt::format("tensor{}.npy", task.weights);
        QCOMPARE(loadNpy(pathOf("a") / weights).shape, (Shape{4, 2}));

        QCOMPARE(train("t.circle --learning-rate 0 --steps 1 --output-dir b").status, 0);
        QCOMPARE(readFile(pathOf("b") / weights), readFile(pathOf("a") / weights));
        QVERIFY(lossesIn("b").number(0, 1) < lossesIn("a").number(0, 1) / 2);
    }

    void savesACArrayThatTrainsOn() {
        QCOMPARE(train("m.circle --learning-rate 0.1 --steps 2 --save t.cc").status, 0);
        QCOMPARE(train("t.cc --learning-rate 0.1 --steps 1").status, 0);
    }

    void trainsAtTheOffsetsOfASavedPlan() {
        const ProgramResult result = runShell(
            "arenascope plan m.circle --mode training --loss cross-entropy --optimizer adam --batch 4 -o "
            "p.json && "
            "arenascope train m.circle --plan p.json --input x.npy --target y.npy --learning-rate 0.1 "
            "--steps 3 "
            "--check --output-dir saved",
            folder->path());
        QCOMPARE(result.status, 0);
        QCOMPARE(train("m.circle --learning-rate 0.1 --steps 3 --output-dir planned").status, 0);
        QCOMPARE(readFile(pathOf("saved/loss.csv")), readFile(pathOf("planned/loss.csv")));
        VERIFY_CONTAINS(train("m.circle --plan p.json --learning-rate 0.1 --steps 3").errors,
                        "its own plan options");
    }

    void resumesFromACheckpoint() {
        QCOMPARE(train("m.circle --learning-rate 0.1 --steps 7 --output-dir whole").status, 0);
        QCOMPARE(train("m.circle --learning-rate 0.1 --steps 3 --checkpoint c").status, 0);
        QCOMPARE(train("m.circle --learning-rate 0.1 --steps 4 --resume c --checkpoint c --output-dir rest")
                     .status,
                 0);
        QCOMPARE(lossesIn("rest").wholeNumber(3, 0), 7);
        QCOMPARE(lossesIn("rest").number(3, 1), lossesIn("whole").number(6, 1));
    }

    void writesOnlyTheCheckpointOnASignal_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("Ctrl-C") << SIGINT;
        QTest::newRow("kill") << SIGTERM;
        QTest::newRow("hang-up") << SIGHUP;
    }

    void writesOnlyTheCheckpointOnASignal() {
        QFETCH(int, number);
        QProcess process;
        process.setWorkingDirectory(folder->path());
        process.setChildProcessModifier([] { std::signal(SIGHUP, SIG_DFL); });  // Also under nohup.
        process.setReadChannel(QProcess::StandardError);
        process.start(
            QCoreApplication::applicationDirPath() + "/arenascope",
            commandLine("m.circle --learning-rate 0.1 --steps 2000000000 --checkpoint c --save t.circle"));
        QVERIFY(process.waitForReadyRead());
        kill(static_cast<pid_t>(process.processId()), number);
        QVERIFY(process.waitForFinished());
        VERIFY_CONTAINS(process.readAllStandardError(), "go on with --resume c");
        QCOMPARE(QDir(folder->path()).entryList(QDir::Files | QDir::Hidden),
                 (QStringList{"c", "m.circle", "x.npy", "y.npy"}));
        QCOMPARE(train("m.circle --learning-rate 0.1 --steps 1 --resume c").status, 0);
    }

    void writesNothingOnceTheLossIsNoLongerFinite() {
        const ProgramResult result = train("m.circle --learning-rate 3e38 --steps 50 --save t.circle");
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.errors, "smaller learning rate");
        QVERIFY(!exists(pathOf("t.circle")));
    }

    void refusesBadUsageBeforeTheFirstStep() {
        const std::pair<const char*, const char*> cases[] = {
            {"--steps 1", "--learning-rate is needed"},
            {"--learning-rate 1", "--steps or --epochs"},
            {"--learning-rate 1 --steps 1 --epochs 1", "not both"},
            {"--learning-rate 1 --steps 1 --beta2 1", "--beta2 is 1"},
            {"--learning-rate 1 --steps 1 --input x.npy", "has 1 input"},
            {"--learning-rate 1 --steps 1 --save m.circle", "would replace an input"},
            {"--learning-rate 1 --steps 1 --save absent/t.circle", "folder does not exist"},
            {"--learning-rate 1 --steps 1 --save t --checkpoint t", "two results"},
            {"--learning-rate 1 --steps 1 --save t.tflite", "keeps the model's format"},
            {"--learning-rate 1 --steps 1 --resume x.npy", "x.npy: "}};
        for (const auto& [arguments, message] : cases) {
            const ProgramResult result = train(QString("m.circle ") + arguments);
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.errors, message);
            QVERIFY(!result.errors.contains("epoch 1:"));
        }
    }
};

const Suite<TrainCommandTest> trainCommandTest;

}  // namespace arenascope::testing

#include "train_command_test.moc"
