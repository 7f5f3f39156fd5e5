#include <random>

#include "core/formats/plan_json.h"
#include "core/planning/budget/verdict.h"
#include "core/planning/runtimes/onert_micro/simulated_malloc.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class DeviceHeapTest : public QObject {
    Q_OBJECT

    static PlanOptions on(std::optional<Cpu> cpu, std::optional<Malloc> malloc = {}) {
        return {.runtime = {.name = Runtime::OnertMicro}, .device = {.cpu = cpu, .malloc = malloc}};
    }

    static PlanOptions training(PlanOptions options, std::int32_t batch, Optimizer optimizer) {
        options.shapes.batch = batch;
        options.training = {.mode = Mode::Training, .optimizer = optimizer};
        return options;
    }

    static ModelPtr randomChain(std::mt19937& random) {
        std::vector<std::int32_t> widths(2 + random() % 5);
        std::ranges::generate(widths, [&] { return static_cast<std::int32_t>(1 + random() % 60); });
        return denseChain(widths);
    }

    static void verifySound(const ModelPtr& model, const PlanOptions& options) {
        const PlanPtr plan = planModel(model, options);
        QCOMPARE(errorsText(*plan), "");
        QCOMPARE(findingsText(*plan, FindingKind::Misaligned), "");
        const PlanPtr reopened = parsePlan(planJson(*plan), model);
        QCOMPARE(reopened->totalBytes, plan->totalBytes);
        QCOMPARE(reopened->estimated, plan->estimated);
        Execution execution(reopened, {.check = true});
        execution.run();
        execution.run();
        QVERIFY(execution.faults().empty());
    }

private slots:
    void nanoCutsTheHighEndAndGrowsByWholeChunks() {
        onert_micro::SimulatedMalloc malloc(onert_micro::newlibNano33);
        malloc.free(malloc.take(100_B));
        QCOMPARE(malloc.take(1_B).start, 96_B);
        const onert_micro::Chunk rest = malloc.take(77_B);
        QCOMPARE(rest.size, 96_B);  // The 8 bytes that would remain are no chunk.
        malloc.free(rest);
        QCOMPARE(malloc.take(92_B).start, 108_B);
    }

    void theNewerNanoGrowsItsFreeTopOnlyWhenItMust() {
        for (const auto& [limit, top] : {std::pair{400_B, 316_B}, {300_B, 208_B}}) {
            onert_micro::SimulatedMalloc malloc(onert_micro::newlibNano43, limit);
            malloc.free(malloc.take(100_B));
            malloc.take(200_B);
            QCOMPARE(malloc.top(), top);
        }
    }

    void showsSoundPlansThatRunAndReopen() {
        std::mt19937 random(7);
        for (const PlanOptions& options :
             {on(Cpu::CortexM4), on(Cpu::CortexM4, Malloc::NewlibNano43), on(Cpu::Esp32)}) {
            verifySound(doublingLoop(), options);
            verifySound(denseResidual(), options);
            verifySound(pooledConvolution(), training(options, 3, Optimizer::Adam));
            for (int round = 0; round < 10; ++round) {
                const ModelPtr model = randomChain(random);
                verifySound(model, options);
                verifySound(model, training(options, 1 + round % 4,
                                            round % 3 == 0 ? Optimizer::Sgd : Optimizer::Adam));
            }
        }
    }

    void trainsToTheSameWeightsOnADevice() {
        const auto weightsOn = [](std::optional<Cpu> cpu) {
            return trainedWeights(planModel(pooledConvolution(), training(on(cpu), 3, Optimizer::Adam)));
        };
        QCOMPARE(weightsOn(Cpu::CortexM4), weightsOn(std::nullopt));
    }

    void countsANodeForEachResultOfAReduction() {
        ModelBuilder model;
        model.output(model.apply(OpCode::SUM, {model.input({2, 45'000}), model.integers({1}, {0})}));
        const PlanPtr plan = planModel(model.build(), on(Cpu::CortexM4));
        QVERIFY(plan->totalBytes > Bytes(540'000 + 45'000 * 20));
        QVERIFY(plan->schedule.buffers.size() < 100);
    }

    void findsNodesThatSplitAHoleAndForeignBlocksThatMatter() {
        std::mt19937 random(1);
        QString splits;
        QString foreign;
        for (int round = 0; round < 40; ++round) {
            const PlanPtr plan = planModel(randomChain(random), on(Cpu::CortexM4));
            splits += findingsText(*plan, FindingKind::SplitHole);
            foreign += findingsText(*plan, FindingKind::OwnHeap);
            QVERIFY(!plan->estimated);
        }
        VERIFY_CONTAINS(splits, "(12 bytes) splits that hole");
        VERIFY_CONTAINS(foreign, "The worst was");
    }

    void neverSaysFitsWithoutADeviceWhereOneWouldNot() {
        std::mt19937 random(3);
        for (int round = 0; round < 10; ++round) {
            const ModelPtr model = randomChain(random);
            const auto fitIn = [&](Bytes budget) {
                PlanOptions options = on(std::nullopt);
                options.budget.ram = budget;
                return planModel(model, options)->verdict->fit;
            };
            const PlanPtr unknownMalloc = planModel(model, on(Cpu::Riscv32));
            QVERIFY(unknownMalloc->estimated && planModel(model, on(std::nullopt))->estimated);
            for (const Malloc malloc : {Malloc::NewlibNano, Malloc::NewlibNano43}) {
                const Bytes needed = planModel(model, on(Cpu::CortexM4, malloc))->requiredBytes;
                QCOMPARE(fitIn(needed - 1_B), Fit::Unknown);
                QVERIFY(unknownMalloc->requiredBytes > needed);
            }
            QCOMPARE(fitIn(unknownMalloc->requiredBytes), Fit::Fits);
        }
    }

    void refusesAHeaderForAMallocThatHasItsOwn() {
        PlanOptions options = on(Cpu::CortexM4, Malloc::NewlibNano);
        options.runtime.heapHeader = 4_B;
        QVERIFY_THROWS_EXCEPTION(InputError, planModel(denseChain({4, 2}), options));
        options.device.malloc.reset();
        QVERIFY(planModel(denseChain({4, 2}), options)->estimated);
    }
};

const Suite<DeviceHeapTest> deviceHeapTest;

}  // namespace arenascope::testing

#include "device_heap_test.moc"
