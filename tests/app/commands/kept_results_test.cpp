#include <QDir>
#include <QTemporaryDir>

#include "core/formats/npy.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/gated_model.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// What one command has put into a file, the next must not lose; and what is wrong must not get into one.
class KeptResultsTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> folder_;

    [[nodiscard]] Path pathOf(const char* name) const { return folder_->filePath(name).toStdString(); }
    [[nodiscard]] ProgramResult run(const QString& line) const {
        return runProgram(line.split(' '), folder_->path());
    }
    [[nodiscard]] ProgramResult train(const QString& rest) const {
        return run("train --input x.txt --target y.npy --learning-rate 0.001 " + rest);
    }

    /// No other buffer touches the bytes of input 0.
    static bool keepsItsInput(const Plan& plan) {
        const Schedule& schedule = plan.schedule;
        const BufferId input = schedule.routines[schedule.passes.front()].inputs.front();
        for (const BufferId id : schedule.buffers.indexes()) {
            if (id != input && schedule.buffers[id].arena.valid() &&
                plan.offsets[id] < plan.offsets[input] + schedule.buffers[input].size &&
                plan.offsets[input] < plan.offsets[id] + schedule.buffers[id].size) {
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] PlanPtr planOnM4(const char* name) const {
        return planModel(loadModel(pathOf(name)), {.device = {.cpu = Cpu::CortexM4}});
    }

private slots:
    void init() {
        folder_.emplace();
        writeFile(pathOf("m.circle"), asText(denseChain({10, 8, 3})->file.bytes));
        writeFile(pathOf("gated.circle"), gatedModelFile());
        writeFile(pathOf("int8.tflite"), readFile(sourcePath("sample_models/int8.tflite")));
        writeFile(pathOf("x.txt"), "1e-01 2e-01 3e-01 4e-01 5e-01 6e-01 7e-01 8e-01 9e-01 1e+00\n");
        writeFile(pathOf("y.npy"), npyOf(arrayOf(ElementType::Float32, {1, 3}, std::vector(3, 0.5))));
    }

    void aCheckpointOfAdamGoesOnWithAdam() {
        QCOMPARE(train("m.circle --optimizer adam --steps 5 --checkpoint whole").status, 0);
        QCOMPARE(train("m.circle --optimizer adam --steps 2 --checkpoint c").status, 0);
        VERIFY_CONTAINS(train("m.circle --steps 3 --resume c --checkpoint c").output, "goes on with Adam");
        QCOMPARE(readFile(pathOf("c")), readFile(pathOf("whole")));

        VERIFY_CONTAINS(train("m.circle --optimizer sgd --steps 1 --resume c --checkpoint ./c").errors,
                        "would erase");
        VERIFY_CONTAINS(train("m.circle --optimizer sgd --steps 1 --resume c --checkpoint sgd").output,
                        "does not use");
        QCOMPARE(readFile(pathOf("c")), readFile(pathOf("whole")));
        QVERIFY(!train("m.circle --steps 1 --resume sgd --checkpoint sgd").output.contains("Adam"));
    }

    void aPlanWithAMemoryErrorTrainsButKeepsNoWeights() {
        const QString faulty = "gated.circle --train-layers 2 --steps 2";
        QCOMPARE(train(faulty).status, 0);
        QCOMPARE(train(faulty + " --save t.circle").status, 1);
        QCOMPARE(train(faulty + " --checkpoint c").status, 1);
        QVERIFY(!exists(pathOf("t.circle")) && !exists(pathOf("c")));
        QCOMPARE(train(faulty + " --output-dir out").status, 0);
        QCOMPARE(QDir(folder_->filePath("out")).entryList(QDir::Files), QStringList{"loss.csv"});
        QCOMPARE(train(faulty + " --planner bump --save t.circle").status, 0);
    }

    void aMissedBudgetEndsWith1() {
        for (const QString& command : {QString("run int8.tflite --cpu cortex-m4"),
                                       QString("run int8.tflite int8.tflite --cpu cortex-m4"),
                                       QString("train m.circle --runtime ideal --input x.txt --target y.npy "
                                               "--learning-rate 0.001 --steps 1")}) {
            const ProgramResult missed = run(command + " --budget 64");
            QCOMPARE(missed.status, 1);
            VERIFY_CONTAINS(missed.errors, "over budget");
            const ProgramResult met = run(command + " --budget 1M");
            QCOMPARE(met.status, 0);
            VERIFY_CONTAINS(met.output, "to spare");
        }
    }

    void aTrainedArrayKeepsTheGuardOfItsOverlaps() {
        const QString samples = QString::fromStdString(sourcePath("sample_models").string());
        QCOMPARE(runProgram({"optimize", samples + "/shapes.circle", "--runtime", "tflm", "--overlap",
                             "--cpu", "cortex-m4", "-o", "a.cc"},
                            folder_->path())
                     .status,
                 0);
        QCOMPARE(runProgram({"train", "a.cc", "--runtime", "ideal", "--input", samples + "/shapes_x.npy",
                             "--target", samples + "/shapes_y.npy", "--batch", "2", "--steps", "1",
                             "--learning-rate", "0.01", "--save", "b.cc"},
                            folder_->path())
                     .status,
                 0);
        const auto guardsOf = [&](const char* name) {
            return QString::fromStdString(readFile(pathOf(name))).split('\n').filter("#error");
        };
        QVERIFY(!guardsOf("a.cc").isEmpty());
        QCOMPARE(guardsOf("b.cc"), guardsOf("a.cc"));
    }

    void aKeptInputStaysKept() {
        QCOMPARE(run("optimize int8.tflite --cpu cortex-m4 --keep-input -o k.tflite").status, 0);
        QVERIFY(keepsItsInput(*planOnM4("k.tflite")) && !keepsItsInput(*planOnM4("int8.tflite")));
        const ProgramResult result = run("optimize k.tflite --cpu cortex-m4 --strip -o s.tflite");
        VERIFY_CONTAINS(result.output, "keeps the inputs");
        QCOMPARE(planOnM4("s.tflite")->offsets, planOnM4("k.tflite")->offsets);
        QVERIFY(file_size(pathOf("s.tflite")) < file_size(pathOf("k.tflite")));
        QCOMPARE(run("optimize k.tflite --cpu cortex-m4 --overlap -o o.tflite").status, 0);
        QVERIFY(keepsItsInput(*planOnM4("o.tflite")));
    }

    void aTiledFileHasNothingAppended() {
        QCOMPARE(run("optimize int8.tflite --cpu cortex-m4 --keep-input --tile -o t.tflite").status, 0);
        const ProgramResult result = run("optimize t.tflite --cpu cortex-m4 --strip -o s.tflite");
        QCOMPARE(result.status, 0);
        QVERIFY(!result.output.contains("appended"));
        QVERIFY(keepsItsInput(*planOnM4("s.tflite")));
    }

    void strippingSaysWhatItDropsAndKeeps() {
        ModelBuilder builder;
        builder.output(addDense(builder, builder.input({1, 4}), 2));
        builder.addMetadata("min_runtime_version", asData("1.5.0"));
        builder.addMetadata("front end", asData("16 kHz"));
        writeFile(pathOf("m.tflite"),
                  std::string(asText(builder.build(ModelFormat::Tflite)->file.bytes)) + "checksum");
        const QString said = run("optimize m.tflite --strip -o s.tflite").output;
        VERIFY_CONTAINS(said, "Dropped: metadata min_runtime_version.");
        VERIFY_CONTAINS(said, "may read it: metadata front end, ");
        QVERIFY(readFile(pathOf("s.tflite")).ends_with("checksum"));
    }
};

const Suite<KeptResultsTest> keptResultsTest;

}  // namespace arenascope::testing

#include "kept_results_test.moc"
