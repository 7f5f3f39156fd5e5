#include <QTemporaryDir>

#include "core/formats/npy.h"
#include "tests/support/program.h"
#include "tests/support/quadrant_task.h"
#include "tests/support/test_main.h"
#include "tests/support/training_entry.h"

namespace arenascope::testing {

class TrainDefaultsTest : public QObject {
    Q_OBJECT

private slots:
    void theMetadataGivesTheRateAndTheEpochsUnlessFlagsDo() {
        QuadrantTask task(64);
        task.builder.addMetadata("CIRCLE_TRAINING", asData(adamTrainingEntry(0, 3)));
        const QTemporaryDir temporary;
        const Path folder = temporary.path().toStdString();
        writeFile(folder / "m.circle", task.builder.serialize());
        writeFile(folder / "x.npy", npyOf(task.points.array));
        writeFile(folder / "y.npy", npyOf(task.oneHot.array));
        const auto lossesWith = [&](const QString& flags) {
            const QString line = "train m.circle --input x.npy --target y.npy --output-dir out" + flags;
            const ProgramResult result = runProgram(line.split(' '), temporary.path());
            return result.status == 0 ? QString::fromStdString(readFile(folder / "out/loss.csv"))
                                      : result.errors;
        };

        const QString suggested = lossesWith("");
        QVERIFY2(suggested.contains("\n6,") && !suggested.contains("\n7,"), qPrintable(suggested));
        QCOMPARE(lossesWith(" --learning-rate 0.25 --epochs 3"), suggested);
        QVERIFY(lossesWith(" --learning-rate 0.001") != suggested);
        VERIFY_CONTAINS(lossesWith(" --epochs 4"), "\n8,");
    }
};

const Suite<TrainDefaultsTest> trainDefaultsTest;

}  // namespace arenascope::testing

#include "train_defaults_test.moc"
