#include "core/base/limits.h"

#include <QTemporaryDir>

#include "core/model_file/building/model_builder.h"
#include "tests/support/oversized_models.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Under these caps, a refusal that came only after the work would be a kill or "out of memory".
class LimitsTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;

    [[nodiscard]] Path fileNamed(const char* name) const { return folder_.filePath(name).toStdString(); }

    [[nodiscard]] ProgramResult runCapped(const QString& arguments) const {
        return runShell("ulimit -d 200000 -t 10 && arenascope " + arguments, folder_.path());
    }

    static std::string reluOf(const Shape& shape) {
        ModelBuilder builder;
        const TensorIndex result = builder.tensor(shape);
        builder.add({OpCode::RELU, {builder.input(shape)}, {result}});
        builder.output(result);
        return builder.serialize();
    }

private slots:
    void refusesAtOnce_data() {
        QTest::addColumn<std::string>("model");
        QTest::addColumn<QString>("command");
        QTest::newRow("tensors") << crowdedModel(limits::tensors + 1, 1) << "plan";
        QTest::newRow("operators") << crowdedModel(1, limits::operators + 1) << "plan";
        QTest::newRow("rank") << reluOf(Shape(limits::rank + 1, 1)) << "plan";
        QTest::newRow("nesting") << nestedModel(limits::nesting + 1) << "plan";
        QTest::newRow("steps") << nestedModel(limits::nesting) << "plan";
        QTest::newRow("tensor size") << reluOf({1 << 20, 1 << 20}) << "plan";
        QTest::newRow("run memory") << reluOf({1 << 15, 1 << 16}) << "run";
        QTest::newRow("batch") << reluOf({1, 1 << 15}) << "run --batch 100000";
    }

    void refusesAtOnce() {
        QFETCH(const std::string, model);
        QFETCH(const QString, command);
        writeFile(fileNamed("large.circle"), model);
        const ProgramResult result = runCapped(command + " large.circle");
        VERIFY_CONTAINS(result.errors, "large.circle: ");
        VERIFY_CONTAINS(result.errors, "limit of");
        QCOMPARE(result.status, 2);
    }

    void plansWhatItWouldNotRun() {
        writeFile(fileNamed("wide.circle"), reluOf({1 << 15, 1 << 15}));
        VERIFY_CONTAINS(runCapped("plan wide.circle --runtime ideal").output, "4,294,967,296 bytes");
        writeDenseLayer(fileNamed("heavy.circle"), 32768, 24576);
        VERIFY_CONTAINS(runCapped("plan heavy.circle").output, "3,221,225,472 are constants");
    }
};

const Suite<LimitsTest> limitsTest;

}  // namespace arenascope::testing

#include "limits_test.moc"
