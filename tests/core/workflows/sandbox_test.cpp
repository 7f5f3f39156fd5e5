#include <random>

#include "core/execution/execution.h"
#include "core/formats/buffer_csv.h"
#include "core/planning/analysis/labels.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/sandbox/sketch.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class SandboxTest : public QObject {
    Q_OBJECT

    static PlanPtr planOf(const NetworkSketch& network, Runtime runtime = Runtime::Tflm) {
        return planSketch({network}, {.runtime = {.name = runtime}}).plan;
    }

    static void editAtRandom(NetworkSketch& network, std::mt19937& dice) {
        const auto anyLayer = [&] { return network.layers[dice() % network.layers.size()].name; };
        const std::string layer = anyLayer();
        switch (dice() % 6) {
            case 0: insertLayer(network, layer, static_cast<LayerKind>(1 + dice() % 4)); break;
            case 1: removeLayer(network, layer); break;
            case 2: setChannels(network, layer, static_cast<std::int32_t>(1 + dice() % 6)); break;
            case 3:
                moveLayer(network, layer, static_cast<std::ptrdiff_t>(dice() % network.layers.size()));
                break;
            default: addShortcut(network, layer, anyLayer(), static_cast<Shortcut>(dice() % 2));
        }
    }

private slots:
    void aResidualBlockRaisesThePeakAndWidensAsAWhole() {
        NetworkSketch network = smallNetwork();
        const std::string last = insertLayer(network, "conv2", LayerKind::Conv);
        QCOMPARE(planOf(network)->lowerBound, 16384_B);
        const std::string sum = addShortcut(network, "conv1", last, Shortcut::Identity);
        QCOMPARE(planOf(network)->lowerBound, 24576_B);

        setChannels(network, "conv1", 16);
        QCOMPARE(network[last].channels, 16);
        QCOMPARE(network["conv2"].channels, 8);
        QCOMPARE(planOf(network)->lowerBound, 49152_B);

        removeLayer(network, sum);
        QCOMPARE(planOf(network)->lowerBound, 24576_B);
    }

    void aBranchMayRunInAnotherOrderAndGoesWithItsSum() {
        NetworkSketch network = smallNetwork();
        const std::string pool = insertLayer(network, "conv2", LayerKind::Pool);
        const std::string sum = addShortcut(network, "conv1", pool, Shortcut::Identity);
        QCOMPARE(network["conv3"].stride, 2);
        moveLayer(network, "conv3", 2);
        const PlanPtr plan = planOf(network);
        QCOMPARE(plan->schedule.buffers[bufferNamed(*plan, "conv3")].first, StepIndex(1));
        QVERIFY(followsOrderOf(network, *plan));

        NetworkSketch tooEarly = network;
        moveLayer(tooEarly, "conv3", 1);
        QCOMPARE(errorOf([&] { return planOf(tooEarly); }), "conv3 reads conv1, so it cannot run before it");
        QVERIFY(!followsOrderOf(tooEarly, *plan));

        removeLayer(network, sum);
        QVERIFY(!network.has("conv3"));
    }

    void anyEditIsRefusedOrGivesANetworkThatRunsAndOpensAgain() {
        std::mt19937 dice(26);
        NetworkSketch network = smallNetwork();
        network.height = network.width = 5;
        int accepted = 0;
        for (int round = 0; round < 80; ++round) {
            NetworkSketch edited = network;
            ModelPtr model;
            if (errorOf([&] {
                    editAtRandom(edited, dice);
                    return model = modelOf(edited, "a.circle");
                }).isEmpty()) {
                ++accepted;
                network = networkSketchOf(*model);
                QVERIFY(std::ranges::equal(modelOf(network, "a.circle")->file.bytes, model->file.bytes));
                const PlanPtr plan = planOf(network, Runtime::Onert);
                QVERIFY(!plan->hasErrors());
                Execution(plan, {.check = true}).run();
            }
        }
        QVERIFY(accepted > 30 && accepted < 80);
    }

    void copiesTheSamplesThatItCanHold() {
        for (const char* name : {"residual.circle", "branching.circle", "shapes.circle"}) {
            const PlanPtr plan = samplePlan(name, {.runtime = {.name = Runtime::Tflm}});
            QCOMPARE(planOf(networkSketchOf(*sampleModel(name)))->totalBytes, plan->totalBytes);
        }
        VERIFY_CONTAINS(errorOf([] { return networkSketchOf(*sampleModel("int8.circle")); }),
                        "int8.circle cannot be edited in the sandbox: operator ");
    }

    void aListKeepsItsStepsAndItsNames() {
        BufferSketch list = smallBufferList();
        list["A"].name = "a, \"b\"";
        list["D"].last = StepIndex(9);
        QCOMPARE(list.addAfter("D"), "A");
        const PlanPtr plan = planSketch({list}, {}).plan;
        QCOMPARE(plan->schedule.buffers.back().last, StepIndex(10));
        QCOMPARE(bufferSketchOf(*plan).csv(), list.csv());
        QCOMPARE(planBufferList(BufferCsv(list.csv(), "a.csv").schedule(), {})->totalBytes, plan->totalBytes);
        list["B"].first = StepIndex(7);
        QCOMPARE(errorOf([&] { return planSketch({list}, {}); }), "B cannot end before it begins");
    }
};

const Suite<SandboxTest> sandboxTest;

}  // namespace arenascope::testing

#include "sandbox_test.moc"
