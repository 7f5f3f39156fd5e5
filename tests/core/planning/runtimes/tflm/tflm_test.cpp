#include "core/planning/options/option_changes.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/open_plan.h"
#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TflmTest : public QObject {
    Q_OBJECT

    static PlanPtr planOf(const ModelPtr& model, PlanOptions options = {}) {
        options.runtime.name = Runtime::Tflm;
        return planModel(model, options);
    }

    static ModelPtr withOfflinePlan(const std::vector<std::int32_t>& words) {
        ModelBuilder model;
        model.output(addDense(model, model.input({1, 4}), 4));
        model.addMetadata("OfflineMemoryAllocation", std::as_bytes(std::span(words)));
        return model.build(ModelFormat::Tflite);
    }

private slots:
    void roundsSizesAndGivesTiesToTheLaterTensor() {
        const PlanPtr plan = planOf(denseChain({3, 7, 7}));
        QCOMPARE(eventsText(*plan, "arena"), "+t0 +t3 -t0 +t6 -t3 -t6");
        QCOMPARE(plan->offsets[keyedBuffer(*plan, "t6")], 0_B);
        QCOMPARE(plan->offsets[keyedBuffer(*plan, "t3")], 32_B);
        QCOMPARE(plan->totalBytes, 64_B);
    }

    void takesAMeasuredTail() {
        const PlanPtr plan = planOf(denseChain({300, 700}), {.runtime = {.persistent = 999_B}});
        QCOMPARE(outsideSize(*plan, "persistent"), 999_B);
        QCOMPARE(plan->requiredBytes, Bytes(4000 + 1008));
    }

    void notesThatARunOverwritesItsInput() {
        VERIFY_CONTAINS(findingsText(*planOf(denseChain({3, 7, 7})), FindingKind::InputOverwritten),
                        "Invoke");
        QCOMPARE(findingsText(*planOf(denseChain({3, 7})), FindingKind::InputOverwritten), "");
    }

    void addsTheUsersScratchToTheKernelsOwn() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 5, 5, 8}, ElementType::Int8, {{0.5F}, {0}});
        model.output(model.apply(OpCode::MEAN, {input, model.integers({2}, {1, 2})}));
        const PlanPtr plan = planOf(model.build(), {.runtime = {.scratch = {{"MEAN", 100_B}}}});
        const std::vector sizes{32_B, 16_B, 16_B, 112_B};
        for (std::size_t number = 0; number < sizes.size(); ++number) {
            QCOMPARE(plan->schedule.buffers[keyedBuffer(*plan, fmt::format("op0.s{}", number))].size,
                     sizes[number]);
        }
        QCOMPARE(plan->totalBytes, Bytes(208 + 16 + 32 + 16 + 16 + 112));
    }

    void keepsAnOfflinePlan() {
        const PlanPtr plan = planOf(withOfflinePlan({0, 1, 4, 256, -1, -1, -1}));
        QCOMPARE(plan->offsets[keyedBuffer(*plan, "t0")], 256_B);
        QCOMPARE(plan->totalBytes, 272_B);
        QCOMPARE(errorsText(*plan), "");
    }

    void reportsAnOfflinePlanThatOverlapsOrIsShort() {
        VERIFY_CONTAINS(
            findingsText(*planOf(withOfflinePlan({0, 1, 4, 0, -1, -1, 0})), FindingKind::Collision), "t3");
        for (const auto& words : {std::vector{0, 1, 3, 0, -1, -1}, std::vector{0, 1, 4, 0}, std::vector{0}}) {
            VERIFY_CONTAINS(findingsText(*planOf(withOfflinePlan(words)), FindingKind::Refused),
                            "each of its 4 tensors");
        }
    }

    void letsAnOfflinePlanPutTensorsInsideACustomOperatorsWorkSpace() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 4});
        const TensorIndex workSpace = model.tensor({1024}, ElementType::UInt8);
        const TensorIndex output = model.tensor({1, 4});
        model.add({.inputs = {workSpace, input}, .outputs = {output}, .customName = "ethos-u"});
        model.output(output);
        QCOMPARE(planOf(model.build())->totalBytes, Bytes(1024 + 16 + 16 + 32 + 32));
        model.addMetadata("OfflineMemoryAllocation",
                          std::as_bytes(std::span<const int>({0, 1, 3, 64, 0, 64})));
        const PlanPtr plan = planOf(model.build());
        QCOMPARE(plan->totalBytes, Bytes(1024 + 32 + 32));  // The kernel lists addresses and sizes.
        QCOMPARE(errorsText(*plan), "");
        QCOMPARE(plan->live[StepIndex(0)], plan->totalBytes);
        QCOMPARE(plan->lowerBound, plan->totalBytes);
        QVERIFY(!plan->hasUnknownSizes);
    }

    void aVelaModelFitsOnlyWhereThereCanBeAnNpu() {
        ModelBuilder builder;
        const TensorIndex output = builder.tensor({1, 4});
        builder.add({.inputs = {builder.input({1, 4})}, .outputs = {output}, .customName = "ethos-u"});
        builder.output(output);
        const ModelPtr model = builder.build();
        const auto planOn = [&](Cpu cpu) {
            return planOf(model, {.device = {.cpu = cpu}, .budget = {.ram = 65536_B}});
        };
        VERIFY_CONTAINS(QString::fromStdString(planOn(Cpu::CortexM4)->verdict->summary),
                        "fits if there is an Ethos-U NPU");
        QCOMPARE(planOn(Cpu::Esp32S3)->verdict->fit, Fit::Unsafe);

        const PlanOptions onBoard = onNamedBoard({.device = {.board = "nucleo-f401re"}}, {});
        const PlanPtr plan = planOf(model, onBoard);
        QCOMPARE(plan->verdict->fit, Fit::Unsafe);
        VERIFY_CONTAINS(errorsText(*plan), "nucleo-f401re has none");
        QCOMPARE(judgedAgain(*planOn(Cpu::CortexM4), onBoard)->verdict->fit, Fit::Unsafe);
        QCOMPARE(judgedAgain(*plan, planOn(Cpu::CortexM4)->schedule.options)->verdict->fit, Fit::Fits);
    }

    void takesTheFilesShapeForASliceThatDependsOnData() {
        ModelBuilder model;
        const TensorIndex values = model.input({8, 4});
        const TensorIndex begin = model.input({2}, ElementType::Int32);
        const TensorIndex row = model.tensor({1, 4});
        model.add({OpCode::SLICE, {values, begin, model.integers({2}, {1, 4})}, {row}});
        model.output(row);
        const PlanPtr fixed = planOf(model.build());
        QCOMPARE(errorsText(*fixed), "");
        QCOMPARE(fixed->totalBytes, Bytes(128 + 16 + 16));
        QVERIFY(!fixed->hasUnknownSizes);

        model[row].signature = {-1, 4};
        const PlanPtr open = planOf(model.build());
        VERIFY_CONTAINS(findingsText(*open, FindingKind::Refused),
                        "tensor 2 has a shape that only a run can tell");
        QVERIFY(open->hasUnknownSizes);
    }

    void placesASubgraphThatNothingCalls() {
        ModelBuilder model;
        model.output(addDense(model, model.input({1, 4}), 4));
        model.addGraph();
        model.output(addDense(model, model.input({1, 100}), 4));
        const PlanPtr plan = planOf(model.build());
        QCOMPARE(plan->totalBytes, 416_B);
        QCOMPARE(errorsText(*plan), "");
    }

    void refusesAnOperatorWithoutAKernelOnceAndNamesNoBuffer() {
        ModelBuilder model;
        model.output(model.apply(OpCode::GELU, {model.apply(OpCode::GELU, {model.input({1, 4})})}));
        const PlanPtr plan = planOf(model.build());
        VERIFY_CONTAINS(errorsText(*plan), "operator 0 (GELU) has no kernel there");
        VERIFY_CONTAINS(errorsText(*plan), "(and 1 more like it)");
        QVERIFY(plan->findings.front().buffers.empty());
    }

    void reportsAnArenaPastItsSizes() {
        ModelBuilder model;
        model.output(model.apply(OpCode::RELU, {model.input({1 << 14, 1 << 14})}));
        VERIFY_CONTAINS(findingsText(*planOf(model.build()), FindingKind::Overflow), "32-bit");
    }
};

const Suite<TflmTest> tflmTest;

}  // namespace arenascope::testing

#include "tflm_test.moc"
