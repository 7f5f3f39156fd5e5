#include <QTemporaryDir>

#include "core/formats/training_config.h"
#include "tests/support/dense_models.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CommandFilesTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    [[nodiscard]] Path inFolder(const QString& name) const { return folder_.filePath(name).toStdString(); }

private slots:
    void initTestCase() {
        std::filesystem::copy(sourcePath("sample_models"), inFolder("."));
        create_directories(inFolder("package/metadata"));
        copy_file(inFolder("shapes.circle"), inFolder("package/model.circle"));
        copy_file(inFolder("shapes.circle"), inFolder("package/output0.npy"));
        writeFile(inFolder("package/metadata/MANIFEST"), R"({"models": ["model.circle"]})");
        writeFile(inFolder("config.txt"), trainingConfigBytes({{OperatorIndex(5), TrainedPart::All}}));
        writeFile(inFolder("boards.csv"), "name,ram\nmine,64k\n");
        writeFile(inFolder("buffers.csv"), "id,lower,upper,size\na,0,1,8\n");
        writeFile(inFolder("pointer"), "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
        QCOMPARE(runProgram({"plan", "package", "-o", "plan.json"}, folder_.path()).status, 0);
        QCOMPARE(runProgram({"optimize", "int8.tflite", "-o", "array.cc"}, folder_.path()).status, 0);
    }

    void aLostStandardErrorOrDisplayEndsNothing() {
        QCOMPARE(runShell("arenascope plan absent.circle 2>/dev/full", folder_.path()).status, 2);
        QCOMPARE(runShell("arenascope plan absent.circle 2>&-", folder_.path()).status, 2);
        const ProgramResult result =
            runShell("DISPLAY=./gone arenascope shapes.circle 2>/dev/full", folder_.path());
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, "shapes.circle");
    }

    void trainingSaysWhatItTookAndRefusesAReadOnlyResultAtOnce() {
        const QString train =
            "arenascope train shapes.circle --input shapes_x.npy --target shapes_y.npy --learning-rate 0.01 ";
        VERIFY_CONTAINS(runShell(train + "--steps 1", folder_.path()).output, "samples of ");
        const ProgramResult result = runShell(
            "touch kept.circle; chmod a-w kept.circle; " + train + "--steps 1000000000 --save kept.circle",
            folder_.path());
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.errors, "kept.circle: cannot write it: the file is read-only");
    }

    void keepsEveryInput_data() {
        QTest::addColumn<QString>("input");
        const QString train = "train --input shapes_x.npy --target shapes_y.npy --steps 1 --learning-rate 1 ";
        const QString configured = " --runtime onert-micro --mode training --trainable-ops config.txt";
        const std::map<QString, QString> inputOfCommand{
            {"plan plan.json -o ./plan.json", "plan.json"},
            {"plan chain.circle --boards boards.csv --board mine -o boards.csv", "boards.csv"},
            {"plan shapes.circle -o config.txt" + configured, "config.txt"},
            {"fit shapes.circle --budget 1M -o config.txt" + configured, "config.txt"},
            {"compare shapes.circle plan.json -o plan.json", "plan.json"},
            {"optimize package -o package/model.circle", "package/model.circle"},
            {"optimize array.cc:1 -o array.cc", "array.cc"},
            {"pack buffers.csv -o buffers.csv", "buffers.csv"},
            {"run package/output0.npy --output-dir package", "package/output0.npy"},
            {train + "package --save package/model.circle", "package/model.circle"},
            {train + "shapes.circle --checkpoint shapes_y.npy", "shapes_y.npy"}};
        for (const auto& [command, input] : inputOfCommand) {
            QTest::newRow(qPrintable(command)) << input;
        }
    }

    void keepsEveryInput() {
        QFETCH(const QString, input);
        const std::string before = readFile(inFolder(input));
        const ProgramResult result = runProgram(QString(QTest::currentDataTag()).split(' '), folder_.path());
        VERIFY_CONTAINS(result.errors, "would replace an input");
        QCOMPARE(result.status, 2);
        QVERIFY(readFile(inFolder(input)) == before);
    }

    void refusesTwoResultsInOneFile() {
        create_symlink("linked.c", inFolder("link.c"));
        const QString train =
            "train shapes.circle --input shapes_x.npy --target shapes_y.npy --steps 1 --learning-rate 1 ";
        for (const QString& command : QStringList{"optimize int8.tflite -o q.c --self-test ./q.c",
                                                  "optimize int8.tflite -o linked.c --self-test link.c",
                                                  "plan int8.tflite -o q.md -o package/../q.md",
                                                  train + "--output-dir new --checkpoint new/loss.csv",
                                                  train + "--output-dir other --checkpoint other"}) {
            const ProgramResult result = runProgram(command.split(' '), folder_.path());
            VERIFY_CONTAINS(result.errors, "two results would go to this file");
            QCOMPARE(result.status, 2);
        }
        QVERIFY(!exists(inFolder("q.c")) && !exists(inFolder("linked.c")) && !exists(inFolder("q.md")));
        QCOMPARE(
            runProgram((train + "--output-dir made/here --save made/t.circle").split(' '), folder_.path())
                .status,
            0);
    }

    /// The model is not there, so an error about the output shows that no work came before it.
    void noticesAnUnwritableOutputFirst() {
        create_directory(inFolder("folder.json"));
        const std::map<QString, QString> errorOfCommand{
            {"optimize absent.tflite --tile -o gone/a.tflite", "gone/a.tflite: its folder does not exist"},
            {"plan absent.tflite -o folder.json", "folder.json: it is a folder"},
            {"pack absent.csv -o boards.csv/a.csv", "boards.csv/a.csv: cannot write it"},
            {"run absent.tflite --output-dir boards.csv/out", "boards.csv/out: cannot write it"}};
        for (const auto& [command, error] : errorOfCommand) {
            VERIFY_CONTAINS(runProgram(command.split(' '), folder_.path()).errors, error);
        }
    }

    void aSuggestedCommandReplacesNoInput() {
        copy_file(inFolder("int8.tflite"), inFolder("smaller.tflite"));
        writeFile(inFolder("smaller_smaller.tflite"), asText(modelWithVariables(1)->file.bytes));
        VERIFY_CONTAINS(
            runShell("arenascope fit smaller.tflite --cpu cortex-m4 --budget 30k", folder_.path()).output,
            "-o smaller_smaller.tflite");
        const QString both =
            runShell("arenascope fit smaller.tflite smaller_smaller.tflite --cpu cortex-m4 --budget 36k",
                     folder_.path())
                .output;
        VERIFY_CONTAINS(both, "-o smaller_smaller2.tflite");
        QVERIFY(!both.contains("-o smaller_smaller.tflite"));
    }

    void reportsNameFilesAndNotFolders() {
        writeFile(inFolder("serial.log"), "AllocateTensors() failed\n");
        for (const QString command : {"compare @/int8.tflite", "compare @/package/ @/plan.json",
                                      "plan @/int8.tflite", "diagnose @/int8.tflite --log @/serial.log"}) {
            QStringList words = (command + " -o @/report.txt").split(' ');
            QCOMPARE(runProgram(words.replaceInStrings("@", folder_.path())).status, 0);
            const QString report = QString::fromStdString(readFile(inFolder("report.txt")));
            VERIFY_CONTAINS(report, "To make it again");
            QVERIFY2(!report.contains(folder_.path()), qPrintable(report));
        }
    }

    void aSignalEndsThePlannerCommandAndRemovesItsFiles() {
        const ProgramResult result = runShell(
            R"(mkdir temporary
               TMPDIR=$PWD/temporary arenascope plan int8.tflite --planner-command \
                   'trap "touch tidied; exit" TERM; sleep 100 & kill $PPID; wait'
               echo $?)",
            folder_.path());
        QCOMPARE(result.output, "143\n");
        QVERIFY(is_empty(inFolder("temporary")));
        QVERIFY(exists(inFolder("tidied")));
    }

    void namesAGitLfsPointerWhateverItStandsFor() {
        for (const QStringList& command : {QStringList{"plan", "pointer"},
                                           {"pack", "pointer"},
                                           {"run", "chain.circle", "--input", "pointer"},
                                           {"run", "chain.circle", "--plan", "pointer"}}) {
            VERIFY_CONTAINS(runProgram(command, folder_.path()).errors, "pointer: this is a Git LFS pointer");
        }
    }

    void takesPathsWithSpacesAndOtherScripts() {
        copy_file(inFolder("chain.circle"), inFolder("моя 模型.circle"));
        for (const QString report : {"報告 1.html", "報告 1.png", "報告 1.h"}) {
            QCOMPARE(runProgram({"plan", "моя 模型.circle", "-o", report}, folder_.path()).status, 0);
            QVERIFY(file_size(inFolder(report)) > 0);
        }
    }
};

const Suite<CommandFilesTest> commandFilesTest;

}  // namespace arenascope::testing

#include "command_files_test.moc"
