#include <QTemporaryDir>

#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OptimizeCommandTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    Path original_ = sourcePath("sample_models/int8.tflite");

    [[nodiscard]] Path written(const char* name) const { return folder_.filePath(name).toStdString(); }

    [[nodiscard]] ProgramResult optimize(const Path& model, const QStringList& words) const {
        return runProgram(QStringList{"optimize", QString::fromStdString(model.string())} + words,
                          folder_.path());
    }

private slots:
    void initTestCase() {
        const ProgramResult result =
            optimize(original_, {"--overlap", "--cpu", "host", "-o", "small.tflite"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, "the outputs are identical");
        VERIFY_CONTAINS(result.output, "safe on the reference kernels");
    }

    void writesASmallerModel() {
        QVERIFY(planModel(loadModel(written("small.tflite")), {})->totalBytes <
                planModel(loadModel(original_), {})->totalBytes);
    }

    void writesTheSameBytesAsAnAlignedArray() {
        QCOMPARE(optimize(original_, {"--overlap", "--cpu", "host", "-o", "2 small.cc"}).status, 0);
        VERIFY_CONTAINS(QString::fromStdString(readFile(written("2 small.cc"))),
                        "alignas(16) const unsigned char model_2_small_data[]");
        QCOMPARE(asText(loadModel(written("2 small.cc"))->file.bytes), readFile(written("small.tflite")));
    }

    void writesASelfTestBesideTheModel() {
        QCOMPARE(optimize(original_, {"-o", "tested.tflite", "--self-test", "check.c"}).status, 0);
        VERIFY_CONTAINS(readFile(written("check.c")).c_str(), "int check_run(");
        VERIFY_CONTAINS(optimize(original_, {"-o", "a.tflite", "--self-test", "a.txt"}).errors,
                        ".c, .cc or .h");
    }

    void tilesOnlyWhenAskedAndSaysWhatToRegister() {
        const ProgramResult result = optimize(
            original_, {"--cpu", "cortex-m4", "--tile", "--max-extra-work", "10%", "-o", "tiled.tflite"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.output, "multiply-adds");
        VERIFY_CONTAINS(result.output, "extra time");
        VERIFY_CONTAINS(result.output, "must now also register");
        VERIFY_CONTAINS(result.output, "more code, as measured on a Cortex-M4");
        const auto operatorsOf = [](const Path& file) {
            return loadModel(file)->graphs[mainGraph].operators.size();
        };
        QVERIFY(operatorsOf(written("tiled.tflite")) > operatorsOf(original_));
        QCOMPARE(operatorsOf(written("small.tflite")), operatorsOf(original_));
        VERIFY_CONTAINS(optimize(original_, {"--max-extra-work", "10%", "-o", "a.tflite"}).errors,
                        "goes with --tile");
    }

    void saysWhenNothingIsGained() {
        VERIFY_CONTAINS(optimize(written("small.tflite"), {"--cpu", "host", "-o", "again.tflite"}).output,
                        "Nothing is gained");
        QCOMPARE(readFile(written("again.tflite")), readFile(written("small.tflite")));
    }

    void holdsTheResultAgainstABudget() {
        QCOMPARE(optimize(original_, {"-o", "over.tflite", "--budget", "1k"}).status, 1);
    }

    void refusesToReplaceItsInputOrToPretendToConvert() {
        QCOMPARE(optimize(written("small.tflite"), {"-o", "small.tflite"}).status, 2);
        VERIFY_CONTAINS(optimize(original_, {"-o", "small.circle"}).errors, "keeps the model's format");
    }
};

const Suite<OptimizeCommandTest> optimizeCommandTest;

}  // namespace arenascope::testing

#include "optimize_command_test.moc"
