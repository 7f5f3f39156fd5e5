#include <QTemporaryDir>

#include "core/formats/plan_json.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// Models and options that look as if they needed less memory than they do.
class FalseAnswersTest : public QObject {
    Q_OBJECT

    static ModelPtr modelWithInput(const Shape& shape, const Shape& signature) {
        ModelBuilder model;
        const TensorIndex input = model.input(shape);
        model[input].signature = signature;
        model.output(model.apply(OpCode::RELU, {input}));
        return model.build(ModelFormat::Tflite);
    }

    static PlanOptions inBudget(Runtime runtime, ShapeOptions shapes = {}) {
        return {.shapes = std::move(shapes), .runtime = {.name = runtime}, .budget = {.ram = 65536_B}};
    }

    static Fit fitOf(const ModelPtr& model, const PlanOptions& options) {
        return planModel(model, options)->verdict->fit;
    }

    /// Two dense layers with an operator between them.
    static ModelPtr denseAround(OpCode code, ModelFormat format) {
        ModelBuilder model;
        const TensorIndex inner = addDense(model, model.input({1, 4}), 4);
        const TensorIndex outer = model.tensor({1, 4});
        model.add({code, {inner}, {outer}});
        model.output(addDense(model, outer, 2));
        return model.build(format);
    }

private slots:
    void anOpenLengthHasNoVerdictUntilItIsGiven() {
        const ModelPtr model = modelWithInput({1, 1, 16}, {-1, -1, 16});
        for (const Runtime runtime : {Runtime::Onert, Runtime::Tflm, Runtime::Ideal}) {
            const PlanPtr plan = planModel(model, inBudget(runtime, {.batch = 2}));
            QCOMPARE(plan->verdict->fit, Fit::Unknown);
            VERIFY_CONTAINS(findingsText(*plan, FindingKind::OpenShape), "--shape 0=2xNx16");
            QCOMPARE(parsePlan(planJson(*plan))->verdict->fit, Fit::Unknown);
            QCOMPARE(fitOf(model, inBudget(runtime, {.inputs = {{"0", {1, 1, 16}}}})), Fit::Fits);
            QCOMPARE(fitOf(model, inBudget(runtime, {.inputs = {{"0", {1, 2000, 16}}}})), Fit::Over);
        }
        const PlanPtr resized = planModel(model, inBudget(Runtime::Tflm, {.inputs = {{"0", {1, 9, 16}}}}));
        VERIFY_CONTAINS(QString::fromStdString(resized->verdict->summary), "once exported with these shapes");
    }

    void strippingDoesNotHideAnOpenLength() {
        const ModelPtr model = modelWithInput({1, 1, 16}, {1, -1, 16});
        VERIFY_CONTAINS(errorOf([&] { optimized(model, {}, {.strip = true}); }), "--shape 0=1xNx16");
    }

    void tellsAnOpenLengthFromABatchAndFromAFixedSize() {
        QCOMPARE(fitOf(modelWithInput({1, 16}, {-1, 16}), inBudget(Runtime::Onert)), Fit::Fits);
        QCOMPARE(fitOf(modelWithInput({1}, {-1}), inBudget(Runtime::Onert)), Fit::Unknown);
        const ModelPtr sized = modelWithInput({1, 49, 16}, {1, -1, 16});
        QCOMPARE(fitOf(sized, inBudget(Runtime::Tflm)), Fit::Fits);
        QCOMPARE(fitOf(sized, inBudget(Runtime::Onert)), Fit::Unknown);
    }

    void aCompositeCountsAndRunsItsDecomposition() {
        ModelBuilder model;
        const GraphIndex inner = model.addGraph();
        const TensorIndex ones = model.floats({20000, 1}, std::vector<float>(20000, 1));
        const TensorIndex wide = model.apply(OpCode::ADD, {model.input({1, 1}), ones});
        model.output(model.apply(OpCode::SUM, {wide, model.integers({1}, {0})}, {.keepDims = true}));
        model.select(mainGraph);
        const TensorIndex result = model.tensor({1, 1});
        model.add(
            {OpCode::STABLEHLO_COMPOSITE, {model.floats({1, 1}, {2})}, {result}, {.firstChild = inner}});
        model.output(result);
        const PlanPtr plan = planModel(model.build(ModelFormat::Tflite), inBudget(Runtime::Ideal));
        QCOMPARE(plan->verdict->fit, Fit::Over);
        QVERIFY(plan->requiredBytes >= 80000_B);
        Execution execution(plan);
        execution.run();
        QCOMPARE(outputValues(execution), std::vector<double>{60000});
    }

    void subgraphsThatAreNotFollowedLeaveTheVerdictOpen() {
        QCOMPARE(fitOf(denseAround(OpCode::STABLEHLO_WHILE, ModelFormat::Tflite), inBudget(Runtime::Ideal)),
                 Fit::Unknown);
    }

    void aPackageIsPlannedAsOnert() {
        const QTemporaryDir temporary;
        const Path folder = temporary.path().toStdString();
        std::filesystem::create_directory(folder / "metadata");
        writeFile(folder / "net.tflite", asText(modelWithInput({4}, {})->file.bytes));
        writeFile(folder / "metadata/MANIFEST", R"({"models": ["net.tflite"]})");
        QCOMPARE(planModel(loadModel(folder), {})->schedule.options.runtime.name, Runtime::Onert);
        QCOMPARE(planModel(loadModel(folder / "net.tflite"), {})->schedule.options.runtime.name,
                 Runtime::Tflm);
    }

    void aRuntimeKeepsItsOwnAlignment() {
        const ModelPtr model = denseAround(OpCode::RELU, ModelFormat::Tflite);
        PlanOptions options = inBudget(Runtime::Tflm);
        options.runtime.alignment = 16_B;
        QCOMPARE(fitOf(model, options), Fit::Fits);
        options.runtime.alignment = 64_B;
        QCOMPARE(fitOf(model, options), Fit::Unknown);
        options.runtime.alignment = 4_B;
        VERIFY_CONTAINS(errorOf([&] { planModel(model, options); }), "tflm aligns every buffer to 16 bytes");
        QCOMPARE(fitOf(model, onRuntime(options, Runtime::Ideal)), Fit::Fits);
        options.runtime.name = Runtime::Onert;
        options.training.mode = Mode::Training;
        VERIFY_CONTAINS(errorOf([&] { planModel(model, options); }), "onert aligns every buffer to 16 bytes");
    }

    void advisesOnlyARuntimeThatTakesTheModel() {
        const PlanOptions training{.training = {.mode = Mode::Training}};
        const auto adviceFor = [&](OpCode code) {
            return errorsText(*planModel(denseAround(code, ModelFormat::Circle), training)) + "\n" +
                   errorOf([&] { planModel(denseAround(code, ModelFormat::Tflite), training); });
        };
        VERIFY_CONTAINS(adviceFor(OpCode::TANH), "Try --runtime ideal or compiled.");
        VERIFY_CONTAINS(adviceFor(OpCode::TANH), "tflm cannot train; use --runtime ideal");
        VERIFY_CONTAINS(adviceFor(OpCode::FLOOR), "has no training form");
        VERIFY_CONTAINS(adviceFor(OpCode::FLOOR), "(onert, onert-micro, ideal, compiled) refuse this model");
        QVERIFY(!adviceFor(OpCode::FLOOR).contains("--runtime"));
    }

    void aBoardHasOnlyWhatAProgramCanLink() {
        // Two tensors of 240,000 bytes: within the nRF5340's 512 KiB, but not within its application's share.
        const ModelPtr model = modelWithInput({1, 60000}, {});
        QCOMPARE(fitOf(model, onNamedBoard({.device = {.board = "nrf5340-dk"}}, {})), Fit::Over);
        QCOMPARE(fitOf(model, onNamedBoard({.device = {.board = "raspberry-pi-pico-2"}}, {})), Fit::Fits);
    }
};

const Suite<FalseAnswersTest> falseAnswersTest;

}  // namespace arenascope::testing

#include "false_answers_test.moc"
