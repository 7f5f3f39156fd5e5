#include "core/workflows/training.h"

#include <QTemporaryDir>

#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"
#include "tests/support/training_entry.h"

namespace arenascope::testing {

/// Each runtime reads the settings in a model's files in its own way.
class FileSettingsTest : public QObject {
    Q_OBJECT

    static PlanPtr planWithMetadata(Runtime runtime, std::int32_t trainedOperator) {
        ModelBuilder model;
        model.output(addDense(model, addDense(model, addDense(model, model.input({1, 4}), 8), 8), 2));
        model.addMetadata("CIRCLE_TRAINING", asData(adamTrainingEntry(trainedOperator, 1, 0.5F)));
        return planModel(model.build(), {.runtime = {.name = runtime}, .training = {.mode = Mode::Training}});
    }

private slots:
    void onertMicroTrainsFromTheListedOperatorOn() {
        QCOMPARE(Execution(planWithMetadata(Runtime::OnertMicro, 1)).trainables().size(), 4U);
        QCOMPARE(Execution(planWithMetadata(Runtime::Onert, 1)).trainables().size(), 2U);
    }

    void onertIgnoresTheBetasAndSaysSo() {
        const PlanPtr plan = planWithMetadata(Runtime::Onert, 1);
        QCOMPARE(chooseHyperparameters(plan->schedule).beta1, 0.9F);
        QCOMPARE(chooseHyperparameters(plan->schedule).learningRate, 0.25F);
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::TrainingMetadata), "ignores");
        QCOMPARE(chooseHyperparameters(planWithMetadata(Runtime::OnertMicro, 1)->schedule).beta1, 0.5F);
        VERIFY_CONTAINS(findingsText(*planWithMetadata(Runtime::Onert, -1), FindingKind::TrainingMetadata),
                        "trains nothing");
    }

    void onertObeysAPackagesConfig() {
        const QTemporaryDir folder;
        const Path package = folder.path().toStdString();
        std::filesystem::create_directory(package / "metadata");
        writeFile(package / "m.circle", asText(denseChain({4, 8, 2})->file.bytes));
        writeFile(package / "metadata/MANIFEST", R"({"models": ["m.circle"], "configs": ["c.cfg"]})");
        writeFile(package / "metadata/c.cfg",
                  "# EXECUTOR=Linear\r\nEXECUTOR = Dataflow\r\n\nCPU_MEMORY_PLANNER=Bump # x");
        const RuntimeOptions taken = planModel(loadModel(package), {})->schedule.options.runtime;
        QCOMPARE(taken.executor, Executor::Dataflow);
        QCOMPARE(taken.planner, Planner::Bump);
        QCOMPARE(planModel(loadModel(package), {.runtime = {.name = Runtime::Ideal}})
                     ->schedule.options.runtime.executor,
                 Executor::Linear);
        writeFile(package / "metadata/c.cfg", "EXECUTOR=Fast");
        VERIFY_CONTAINS(errorOf([&] { planModel(loadModel(package), {}); }), "EXECUTOR");
    }
};

const Suite<FileSettingsTest> fileSettingsTest;

}  // namespace arenascope::testing

#include "training_test.moc"
