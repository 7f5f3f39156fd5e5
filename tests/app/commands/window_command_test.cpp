#include <QImage>
#include <QTemporaryDir>

#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class WindowCommandTest : public QObject {
    Q_OBJECT

    const QString model_ = QString::fromStdString(sourcePath("sample_models/residual.circle").string());

private slots:
    void printsThePlanWithoutADisplay() {
        const ProgramResult result = runProgram({model_, "--runtime", "tflm"});
        QCOMPARE(result.status, 0);
        QCOMPARE(result.output, runProgram({"plan", model_, "--runtime", "tflm"}).output);
        VERIFY_CONTAINS(runProgram({}).output, "residual.circle");
    }

    void takesAScreenshotWithoutADisplay() {
        const QTemporaryDir folder;
        const QStringList arguments{model_,     "--step",       "2",
                                    "--theme",  "dark",         "--screenshot-size",
                                    "1280x720", "--screenshot", "w.png"};
        const ProgramResult result = runProgram(arguments, folder.path());
        QCOMPARE(result.errors, "");
        const QImage image(folder.filePath("w.png"));
        QCOMPARE(image.size(), QSize(1280, 720));
        QVERIFY(image.pixelColor(4, 300).lightness() < 40);
    }

    void refusesWhatItCannotShow() {
        const QTemporaryDir folder;
        const std::vector<std::pair<QStringList, QString>> cases{
            {{"missing.circle"}, "missing.circle"},
            {{model_, "--step", "999"}, "--step 999"},
            {{model_, "--select", "nothing"}, "'nothing'"},
            {{model_, "--view", "loss"}, "lifetimes"},
            {{"--step", "1"}, "need a file"}};
        for (const auto& [arguments, message] : cases) {
            const ProgramResult result =
                runProgram(arguments + QStringList{"--screenshot", "w.png"}, folder.path());
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.errors, message);
        }
        QVERIFY(QDir(folder.path()).isEmpty());
    }
};

const Suite<WindowCommandTest> windowCommandTest;

}  // namespace arenascope::testing

#include "window_command_test.moc"
