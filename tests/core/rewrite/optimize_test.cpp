#include "core/execution/execution.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/random_graph.h"
#include "tests/support/rewrites.h"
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
            const PlanOptions options{.runtime = {.overlap = seed % 2 == 0}, .device = {.cpu = Cpu::Host}};
            const Rewrites result = findRewrites(tflite(seed), options);
            const PlanPtr loaded = planModel(result.best().model, {});
            const PlanPtr& before = result.original.plan;
            QVERIFY(!loaded->hasErrors());
            QCOMPARE(loaded->totalBytes, result.best().plan->totalBytes);
            QCOMPARE(loaded->requiredBytes < before->requiredBytes, result.changesModel());
            QVERIFY(loaded->requiredBytes <= before->requiredBytes);
            QVERIFY(outputOf(loaded) == outputOf(before));
            QCOMPARE(result.best().verification.get().ran, result.changesModel());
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
            optimized(tflite(2), {.runtime = {.overlap = true}, .device = {.cpu = Cpu::Host}}).model;
        QCOMPARE(optimized(once, {.device = {.cpu = Cpu::Host}}).model, once);
    }

    void leavesRoomForScratchAndFollowsItsOperator() {
        for (std::uint32_t seed = 0; seed < 8; ++seed) {
            const ModelPtr model = tflite(seed);
            const Rewrite result = optimized(model, {.runtime = {.scratch = {{"5", 4096_B}}}});
            QCOMPARE(result.plan->totalBytes, result.plan->lowerBound);
            const OperatorIndex moved(
                std::stoi(result.plan->schedule.options.runtime.scratch.begin()->first));
            QCOMPARE(result.model->graphs[mainGraph].operators[moved].outputs,
                     model->graphs[mainGraph].operators[OperatorIndex(5)].outputs);
        }
    }

    void keepsTheInputIntactIfAsked() {
        const Rewrite result = optimized(
            tflite(3), {.runtime = {.keepInput = true, .overlap = true, .scratch = {{"CONV_2D", 256_B}}},
                        .device = {.cpu = Cpu::Host}});
        Execution execution(result.plan);
        const std::vector<std::byte> input(execution.inputTensor(0).size().count(), std::byte{0x3c});
        execution.setInput(0, input);
        execution.run();
        QVERIFY(std::ranges::equal(execution.valueOf(result.plan->schedule.routines.front().inputs[0]).data,
                                   input));
    }

    void replacesAnUnsafeOfflinePlanEvenByALargerOne() {
        const ModelPtr model = tflite(4);
        std::vector<std::int32_t> allAtZero(3 + model->graphs[mainGraph].tensors.size());
        allAtZero[2] = static_cast<std::int32_t>(allAtZero.size() - 3);
        ModelEdit broken(model);
        broken.setMetadata(offlinePlanName, std::as_bytes(std::span(allAtZero)));
        const Rewrite result = optimized(broken.apply(), {});
        QVERIFY(planModel(broken.apply(), {})->hasErrors() && !result.plan->hasErrors());
        QVERIFY(outputOf(result.plan) == outputOf(planModel(model, {})));
    }

    void refusesWhatAFileCannotSay() {
        const auto refusalOf = [](const PlanOptions& options) {
            return errorOf([&] { optimized(tflite(1), options); });
        };
        VERIFY_CONTAINS(refusalOf({.runtime = {.name = Runtime::Ideal}}), "real runtime");
        VERIFY_CONTAINS(refusalOf({.runtime = {.name = Runtime::Onert, .overlap = true}}), "--runtime tflm");
        VERIFY_CONTAINS(refusalOf({.runtime = {.overlap = true}}), "--overlap needs your device");
        VERIFY_CONTAINS(refusalOf({.shapes = {.batch = 2}}), "shapes from the file");
    }
};

const Suite<OptimizeTest> optimizeTest;

}  // namespace arenascope::testing

#include "optimize_test.moc"
