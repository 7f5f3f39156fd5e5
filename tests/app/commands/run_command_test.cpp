#include <QDir>
#include <QImage>
#include <QTemporaryDir>

#include "core/formats/npy.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class RunCommandTest : public QObject {
    Q_OBJECT

    ProgramResult runSample(const char* model, const QStringList& flags) {
        return runProgram(QStringList{"run", (sourcePath("sample_models") / model).c_str()} + flags,
                          folder_.path());
    }

    Path inFolder(const char* name) { return folder_.filePath(name).toStdString(); }

    QTemporaryDir folder_;

private slots:
    void takesOnePictureInEveryForm() {
        QImage white(100, 80, QImage::Format_RGB32);
        white.fill(Qt::white);
        QVERIFY(white.save(folder_.filePath("white.PNG"), "png"));
        QVERIFY(white.save(folder_.filePath("white.jpg")));
        writeFile(inFolder("white.bin"), std::string(64 * 64 * 3, 127));
        writeFile(inFolder("white.npy"),
                  npyOf(arrayOf(ElementType::Float64, {64, 64, 3}, std::vector(64 * 64 * 3, 1.0))));

        VERIFY_CONTAINS(runSample("int8.tflite", {"--input", "white.PNG", "--output-dir", "png"}).output,
                        "100x80 pixels scaled to 64x64 RGB, black as -1");
        VERIFY_CONTAINS(runSample("int8.tflite", {"--input", "white.npy", "--output-dir", "npy"}).output,
                        "quantised to int8");
        QCOMPARE(runSample("int8.tflite", {"--input", "white.bin", "--output-dir", "bin", "--check"}).status,
                 0);
        QCOMPARE(runSample("int8.tflite", {"--input", "white.jpg", "--output-dir", "jpg"}).status, 0);
        QCOMPARE(runSample("int8.tflite", {"--output-dir", "random"}).status, 0);
        const std::string expected = readFile(inFolder("bin/output0.npy"));
        QCOMPARE(readFile(inFolder("png/output0.npy")), expected);
        QCOMPARE(readFile(inFolder("jpg/output0.npy")), expected);
        QCOMPARE(readFile(inFolder("npy/output0.npy")), expected);
        QVERIFY(readFile(inFolder("random/output0.npy")) != expected);
    }

    void dumpsEveryResultAndTimesRuns() {
        const ProgramResult result =
            runSample("shapes.circle", {"--dump", "--output-dir", "all", "--repeat", "3", "--batch", "2"});
        VERIFY_CONTAINS(result.output, "ms over 3 runs");
        QCOMPARE(QDir(folder_.filePath("all")).entryList({"tensor*.npy"}).size(), 7);
        QCOMPARE(loadNpy(inFolder("all/tensor3.npy")).shape, (Shape{2, 12, 12, 8}));
    }

    void refusesBadUsageWithStatus2() {
        writeFile(inFolder("short.bin"), "abc");
        const std::map<QStringList, QString> refusals{
            {{"--input", "short.bin"}, "short.bin: it has 3 bytes"},
            {{"--input", "short.bin", "--input", "short.bin"}, "it has 1 input"},
            {{"--runtime", "tvm"}, "choose from onert, onert-micro, tflm, ideal"},
            {{"--batch", "0"}, "--batch: 0 is too small"},
            {{"--shape", "0=1x?"}, "--shape: '?' is not"},
            {{"--alignment", "24"}, "power of two"},
            {{"--mode", "training"}, "use `train`"}};
        for (const auto& [flags, message] : refusals) {
            const ProgramResult result = runSample("chain.circle", flags);
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.errors, message);
        }
    }
};

const Suite<RunCommandTest> runCommandTest;

}  // namespace arenascope::testing

#include "run_command_test.moc"
