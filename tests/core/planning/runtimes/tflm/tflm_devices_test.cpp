#include "core/formats/plan_json.h"
#include "core/ir/custom_options.h"
#include "core/model_file/model_reader.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/runtimes/shared_arena.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/program.h"
#include "tests/support/random_network.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// The sizes here were measured: each is the smallest multiple of 16 in which AllocateTensors of TFLite Micro
/// 90b983c2b succeeded, on x86-64 and on Cortex-M cores under QEMU, built with GCC 12.2.
class TflmDevicesTest : public QObject {
    Q_OBJECT

    static PlanPtr planOn(const ModelPtr& model, DeviceOptions device, RuntimeOptions runtime = {}) {
        runtime.name = Runtime::Tflm;
        return planModel(model, {.runtime = std::move(runtime), .device = std::move(device)});
    }

    static ModelPtr sample(const std::string& name) { return loadModel(sourcePath("sample_models/" + name)); }

    static SharedArena shared(const std::vector<PlanPtr>& plans) {
        return rulesOf(Runtime::Tflm).shareArena(plans);
    }

    static ModelPtr batchMatmul() {
        ModelBuilder model;
        const TensorIndex weights = model.floats({1, 64, 64}, std::vector<float>(4096));
        model.output(model.apply(OpCode::BATCH_MATMUL, {model.input({1, 2, 64}), weights}));
        return model.build(ModelFormat::Tflite);
    }

private slots:
    /// MeasuredArenasTest has the other devices.
    void givesTheRealArenasOnPlainKernels() {
        for (const auto& [model, reference, cortexM0] :
             {std::tuple{sample("int8.tflite"), 36624_B, 36672_B},
              std::tuple{randomNetwork(0), 6528_B, 6576_B}, std::tuple{randomNetwork(1), 10048_B, 14528_B},
              std::tuple{randomNetwork(8), 4080_B, 4384_B}, std::tuple{randomNetwork(9), 8528_B, 11600_B}}) {
            QCOMPARE(
                planOn(model, {.cpu = Cpu::CortexM4, .kernels = KernelLibrary::Reference})->requiredBytes,
                reference);
            const PlanPtr plan = planOn(model, {.cpu = Cpu::CortexM0});
            QCOMPARE(plan->requiredBytes, cortexM0);
            QVERIFY(!plan->estimated);
        }
    }

    void givesTheRealArenaOfSignalOperators() {
        const auto arenaOf = [](const char* name, const Shape& result,
                                const std::map<std::string, double>& options) {
            ModelBuilder model;
            const std::vector<std::uint8_t> encoded = encodeCustomOptions(options);
            const TensorIndex input = model.input({3, 10}, ElementType::Int16);
            const TensorIndex output = model.tensor(result, ElementType::Int16);
            model.add({.inputs = {input},
                       .outputs = {output},
                       .customName = name,
                       .customOptions = std::as_bytes(std::span(encoded))});
            model.output(output);
            return planOn(model.build(ModelFormat::Tflite), {.cpu = Cpu::CortexM4})->requiredBytes;
        };
        QCOMPARE(arenaOf("SignalDelay", {3, 10}, {{"delay_length", 7}}), 816_B);
        QCOMPARE(arenaOf("SignalRfft", {3, 34}, {{"T", 7}, {"fft_length", 32}}), 1104_B);
    }

    void itemisesTheTailByOperatorAndCause() {
        const PlanPtr plan = parsePlan(planJson(*planOn(batchMatmul(), {.cpu = Cpu::CortexM4})));
        const OutsidePart& tail = plan->outside.front();
        Bytes sum;
        for (const OutsidePart::Entry& entry : tail.entries) {
            sum += entry.bytes;
        }
        QCOMPARE(sum, tail.bytes);
        const OutsidePart::Entry& largest =
            *std::ranges::max_element(tail.entries, {}, &OutsidePart::Entry::bytes);
        QCOMPARE(largest.label, "operator 0 (BATCH_MATMUL): transposed copies of inputs");
        QCOMPARE(std::pair(largest.graph, largest.op), std::pair(mainGraph, OperatorIndex(0)));
        QVERIFY(largest.bytes >= 16384_B);
    }

    void keepsTheArenaRightWhenBuffersMove() {
        const PlanPtr plan = planOn(denseChain({3, 7, 7}), {.cpu = Cpu::CortexM4});
        QVERIFY(outsideSize(*plan, "start-up") > 16_B);
        const auto movedTo = [&](Bytes offset) {
            Offsets offsets{.ofBuffers = plan->offsets};
            offsets.ofBuffers[keyedBuffer(*plan, "t0")] = offset;
            return parsePlan(planJson(*makePlan(plan->schedule, offsets)));
        };
        QCOMPARE(movedTo(64_B)->requiredBytes, plan->requiredBytes);  // Starting up still decides.
        const PlanPtr far = movedTo(4001_B);
        QCOMPARE(outsideSize(*far, "start-up"), 0_B);
        QCOMPARE(far->requiredBytes, alignUp(4017_B + outsideSize(*plan, "persistent"), 16_B));
        QCOMPARE(requiredBytesWith(far->totalBytes, plan->schedule.outside), far->requiredBytes);
    }

    void marksEspNnAsAnEstimateAboveTheReferenceKernels() {
        const PlanPtr plain = planOn(sample("int8.tflite"), {.cpu = Cpu::Riscv32});
        const PlanPtr esp32 = planOn(sample("int8.tflite"), {.cpu = Cpu::Esp32});
        const PlanPtr esp32S3 = planOn(sample("int8.tflite"), {.cpu = Cpu::Esp32S3});
        QVERIFY(!plain->estimated && esp32->estimated && esp32S3->estimated);
        QVERIFY(plain->requiredBytes < esp32->requiredBytes);
        QVERIFY(plain->totalBytes < esp32S3->totalBytes);
    }

    void leavesTheSizeOpenUntilAnUnknownOperatorHasItsScratch() {
        ModelBuilder builder;
        const TensorIndex output = builder.tensor({4});
        builder.add({.inputs = {builder.input({4})}, .outputs = {output}, .customName = "Mine"});
        builder.output(output);
        const ModelPtr model = builder.build(ModelFormat::Tflite);
        const PlanPtr open = planOn(model, {});
        QVERIFY(open->hasUnknownSizes && parsePlan(planJson(*open))->hasUnknownSizes);
        VERIFY_CONTAINS(findingsText(*open, FindingKind::CustomOperator), "--scratch Mine=SIZE");
        const PlanPtr given = planOn(model, {}, {.scratch = {{"Mine", 0_B}}});
        QVERIFY(!given->hasUnknownSizes && given->estimated);
    }

    void sharesOneArenaInTheGivenOrder() {
        for (const auto& [cpu, largeFirst, smallFirst] :
             {std::tuple{Cpu::Host, 39536_B, 39536_B}, std::tuple{Cpu::CortexM4, 37728_B, 37744_B},
              std::tuple{Cpu::CortexM55, 37760_B, 37776_B}}) {
            const PlanPtr large = planOn(sample("int8.tflite"), {.cpu = cpu});
            const PlanPtr small = planOn(sample("shapes.circle"), {.cpu = cpu});
            QCOMPARE(shared({large, small}).requiredBytes, largeFirst);
            const SharedArena arena = shared({small, large});
            QCOMPARE(arena.requiredBytes, smallFirst);
            QCOMPARE(arena.decidingModel, 1U);
            QCOMPARE(arena.tailOfEach[0] + arena.tailOfEach[1], arena.tail);
            QVERIFY(!arena.estimated);
        }
    }

    void splitsTheArenaIntoHeadAndTail() {
        const SharedArena arena = shared({planOn(sample("int8.tflite"), {.cpu = Cpu::CortexM4})});
        QCOMPARE(arena.headPart, 32768_B);
        QCOMPARE(arena.tailPart, 3920_B);
        // A small head's part must still hold the records for preparing and planning.
        const SharedArena small = shared({planOn(denseChain({3, 7, 7}), {.cpu = Cpu::CortexM4})});
        QVERIFY(small.headPart > small.head * 4);
    }

    void errsUpwardsForSavedPlansWithoutTheirModels() {
        const std::vector plans{planOn(denseChain({3, 7, 7}), {}), planOn(batchMatmul(), {})};
        const std::vector saved{parsePlan(planJson(*plans[0])), parsePlan(planJson(*plans[1]))};
        const SharedArena exact = shared(plans);
        const SharedArena bound = shared(saved);
        QVERIFY(bound.estimated);
        QVERIFY(bound.requiredBytes >= exact.requiredBytes && bound.headPart >= exact.headPart &&
                bound.tailPart >= exact.tailPart);
        QCOMPARE(shared({saved[0]}).requiredBytes, plans[0]->requiredBytes);
        VERIFY_CONTAINS(errorOf([&] {
                            shared({plans[0], planOn(batchMatmul(), {.cpu = Cpu::CortexM4})});
                        }),
                        "same device");
    }
};

const Suite<TflmDevicesTest> tflmDevicesTest;

}  // namespace arenascope::testing

#include "tflm_devices_test.moc"
