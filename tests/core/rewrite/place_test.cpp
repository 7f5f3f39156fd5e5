#include "core/execution/execution.h"
#include "core/model_file/model_patch.h"
#include "core/model_file/model_reader.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/optimize.h"
#include "sample_models/maker/model_builder.h"
#include "tests/support/random_graph.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OptimizeTest : public QObject {
    Q_OBJECT

    static ModelPtr tflite(std::uint32_t seed) { return randomGraph(seed, 24, ModelFormat::Tflite); }

    static std::vector<std::byte> outputOf(const PlanPtr& plan) {
        Execution execution(plan);
        execution.run();
        return execution.output(0).data;
    }

private slots:
    void writesTheSameModelAndNeverAWorseOne() {
        int gains = 0;
        for (std::uint32_t seed = 0; seed < 16; ++seed) {
            const Optimization result = optimizeModel(
                tflite(seed), {.runtime = {.overlap = seed % 2 == 0}, .device = {.cpu = Cpu::Host}});
            const PlanPtr loaded = planModel(result.model, {});
            QVERIFY(!loaded->hasErrors());
            QCOMPARE(loaded->totalBytes, result.after->totalBytes);
            QCOMPARE(loaded->requiredBytes < result.before->requiredBytes, result.changesModel());
            QVERIFY(loaded->requiredBytes <= result.before->requiredBytes);
            QVERIFY(outputOf(loaded) == outputOf(result.before));
            QCOMPARE(result.verification.ran, result.changesModel());
            gains += result.changesModel() ? 1 : 0;
        }
        // These graphs are so small that start-up often decides the arena, and then nothing can be gained.
        QCOMPARE_GE(gains, 4);
    }

    void verificationRefusesAModelWithOtherOutputs() {
        const auto scaledBy = [](float factor) {
            ModelBuilder builder;
            builder.output(builder.apply(OpCode::MUL, {builder.input({8}), builder.floats({1}, {factor})}));
            return builder.build(ModelFormat::Tflite);
        };
        const PlanPtr rounded = planModel(scaledBy(1.000001F), {});
        QVERIFY_THROWS_EXCEPTION(RunError, verifyRewrite(scaledBy(1), rounded));
        VERIFY_CONTAINS(verifyRewrite(scaledBy(1), rounded, Agreement::FloatsToRounding).text.c_str(),
                        "to rounding");
        QVERIFY_THROWS_EXCEPTION(RunError, verifyRewrite(scaledBy(2), rounded, Agreement::FloatsToRounding));
    }

    void gainsNothingTheSecondTime() {
        const ModelPtr once =
            optimizeModel(tflite(2), {.runtime = {.overlap = true}, .device = {.cpu = Cpu::Host}}).model;
        QCOMPARE(optimizeModel(once, {.device = {.cpu = Cpu::Host}}).model, once);
    }

    void leavesRoomForScratchAndFollowsItsOperator() {
        for (std::uint32_t seed = 0; seed < 8; ++seed) {
            const ModelPtr model = tflite(seed);
            const Optimization result = optimizeModel(model, {.runtime = {.scratch = {{"5", 4096_B}}}});
            QCOMPARE(result.after->totalBytes, result.after->lowerBound);
            const OperatorIndex moved(
                std::stoi(result.after->schedule.options.runtime.scratch.begin()->first));
            QCOMPARE(result.model->graphs[mainGraph].operators[moved].outputs,
                     model->graphs[mainGraph].operators[OperatorIndex(5)].outputs);
        }
    }

    void keepsTheInputIntactIfAsked() {
        const Optimization result = optimizeModel(
            tflite(3), {.runtime = {.keepInput = true, .overlap = true, .scratch = {{"CONV_2D", 256_B}}},
                        .device = {.cpu = Cpu::Host}});
        Execution execution(result.after);
        const std::vector<std::byte> input(execution.inputTensor(0).size().count(), std::byte{0x3c});
        execution.setInput(0, input);
        execution.run();
        QVERIFY(std::ranges::equal(execution.valueOf(result.after->schedule.routines.front().inputs[0]).data,
                                   input));
    }

    void replacesAnUnsafeOfflinePlanEvenByALargerOne() {
        const ModelPtr model = tflite(4);
        std::vector<std::int32_t> allAtZero(3 + model->graphs[mainGraph].tensors.size());
        allAtZero[2] = static_cast<std::int32_t>(allAtZero.size() - 3);
        const std::string broken =
            patchedFile(*model, {.metadata = {{offlinePlanName, std::as_bytes(std::span(allAtZero))}}});
        const Optimization result = optimizeModel(parseModel(copyToSharedData(asData(broken)), "broken"), {});
        QVERIFY(result.before->hasErrors() && !result.after->hasErrors());
        QVERIFY(outputOf(result.after) == outputOf(planModel(model, {})));
    }

    void refusesWhatAFileCannotSay() {
        const auto refusalOf = [](const PlanOptions& options) {
            return errorOf([&] { optimizeModel(tflite(1), options); });
        };
        VERIFY_CONTAINS(refusalOf({.runtime = {.name = Runtime::Ideal}}), "real runtime");
        VERIFY_CONTAINS(refusalOf({.runtime = {.name = Runtime::Onert, .overlap = true}}), "--runtime tflm");
        VERIFY_CONTAINS(refusalOf({.runtime = {.overlap = true}}), "--overlap needs your device");
        VERIFY_CONTAINS(refusalOf({.shapes = {.batch = 2}}), "shapes from the file");
    }
};

const Suite<OptimizeTest> optimizeTest;

}  // namespace arenascope::testing

#include "place_test.moc"
