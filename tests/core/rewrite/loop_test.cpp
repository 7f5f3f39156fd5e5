#include "core/formats/plan_json.h"
#include "core/ir/operands.h"
#include "core/model_file/building/network.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/checking/sharing.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/offline_placement.h"
#include "core/rewrite/tile/loops/loop_writer.h"
#include "core/workflows/open_plan.h"
#include "tests/support/random_network.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class LoopTest : public QObject {
    Q_OBJECT

    static PlanOptions onM4() {
        return {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = Cpu::CortexM4}};
    }

    /// Tall, with two residual blocks at full size: strips need many operators for it.
    static ModelPtr tallResidual() {
        arenascope::Network net(1);
        TensorIndex x = net.conv(net.input({1, 96, 16, 1}, ElementType::Int8), 16, 3);
        for (int block = 0; block < 2; ++block) {
            x = net.add(x, net.conv(net.conv(x, 16, 3), 16, 3));
        }
        net.builder.output(net.conv(x, 4, 3, 2));
        return net.builder.build(ModelFormat::Tflite);
    }

    static PlanPtr plannedOffline(const ModelPtr& model, bool overlap) {
        return planModel(withOfflinePlan(model, onM4(), overlap), onM4());
    }

    /// It swaps its two values in each round, and a later operator reads the first one's start again.
    static ModelPtr swappingLoop() {
        ModelBuilder model;
        const auto values = [&] {
            return std::vector{model.input({1}, ElementType::Int32), model.input({8}), model.input({8}),
                               model.input({8})};
        };
        const GraphIndex condition = model.addGraph();
        const TensorIndex goesOn = model.tensor({1}, ElementType::Bool);
        model.add({OpCode::LESS, {values()[0], model.integers({1}, {3})}, {goesOn}});
        model.output(goesOn);
        const GraphIndex body = model.addGraph();
        const std::vector<TensorIndex> parameters = values();
        model.graph().outputs = {model.apply(OpCode::ADD, {parameters[0], model.integers({1}, {1})}),
                                 parameters[2], parameters[1], model.apply(OpCode::NEG, {parameters[3]})};
        model.select(mainGraph);
        const std::vector<TensorIndex> inputs = values();
        const std::vector results{model.tensor({1}, ElementType::Int32), model.tensor({8}), model.tensor({8}),
                                  model.tensor({8})};
        model.add({OpCode::WHILE,
                   inputs,
                   results,
                   {.present = true, .firstChild = condition, .secondChild = body}});
        model.graph().outputs = {results[1], results[2], model.apply(OpCode::ADD, {results[3], inputs[3]})};
        return model.build(ModelFormat::Tflite);
    }

private slots:
    void everyLoopOfRandomNetworksGivesTheSameOutputs() {
        int loops = 0;
        for (std::uint32_t seed = 0; seed < 30; ++seed) {
            const ModelPtr model = randomNetwork(seed);
            const tiling::Network network(planModel(model, onM4())->schedule);
            for (const tiling::LayerIndex first : network.layers.indexes()) {
                const tiling::LayerIndex last =
                    std::min(first + static_cast<std::int32_t>(seed % 4), network.layers.nextIndex() - 1);
                if (const auto section = tiling::loopSectionOf(network, first, last, 1 + first.value % 2)) {
                    const PlanPtr plan =
                        plannedOffline(tiling::modelWithLoop(network, *section), seed % 2 == 1);
                    QCOMPARE(errorKinds(*plan), "");
                    VERIFY_NO(errorOf<std::exception>(
                        [&] { QVERIFY(verifyRewrite(model, plan, Agreement::FloatsToRounding).ran); }));
                    ++loops;
                }
            }
        }
        QVERIFY2(loops >= 30, qPrintable(QString::number(loops)));
    }

    void aLoopIsChosenWhereItWinsAndItsWorkIsCounted() {
        const ModelPtr model = tallResidual();
        const auto frontFor = [&](std::optional<Sdk> sdk, double mostExtraWork = 0.25) {
            PlanOptions options = onM4();
            options.device.sdk = sdk;
            return findRewrites(model, options,
                                {.tile = true, .mostExtraWork = mostExtraWork, .effort = 0.05});
        };
        const Rewrites front = frontFor(Sdk::Upstream);
        const Rewrite& point = front.choices[front.chosen];
        QVERIFY(point.tiled == Tiled::InALoop && point.costs.extraWork > 0 && point.costs.extraWork <= 0.25);
        QVERIFY(point.verification.get().ran);
        const PlanPtr plan = point.plan;

        Execution execution(plan, {});
        execution.run();
        std::int64_t multiplyAdds = 0;
        for (const StepIndex step : plan->schedule.steps.indexes()) {
            if (const Operator* op = plan->schedule.operatorOf(plan->schedule.steps[step]);
                op != nullptr && op->code == OpCode::CONV_2D) {
                const Operands operands =
                    operandsOf(plan->schedule.model->graphs[plan->schedule.steps[step].graph], *op);
                multiplyAdds += execution.trace().calls[step] * operands.output().elements() *
                                operands.input(1).elements() / operands.input(1).shape[0];
            }
        }
        QCOMPARE(point.costs.multiplyAdds, multiplyAdds);
        QCOMPARE(errorKinds(*parsePlan(planJson(*plan))), "");
        for (const Rewrites& other :
             {frontFor(Sdk::Upstream, 0), frontFor(Sdk::Arduino), frontFor(std::nullopt)}) {
            QCOMPARE(std::ranges::count(other.choices, Tiled::InALoop, &Rewrite::tiled), 0);
        }
    }

    void aLoopValueMustCoincideExactly() {
        const ModelPtr model = tallResidual();
        const tiling::Network network(planModel(model, onM4())->schedule);
        const auto section =
            tiling::loopSectionOf(network, tiling::LayerIndex(0), network.layers.nextIndex() - 1, 1);
        const PlanPtr plan = plannedOffline(tiling::modelWithLoop(network, section.value()), false);
        int shared = 0;
        for (const BufferId id : plan->offsets.indexes()) {
            if (!liesOn(*plan, id, Share::LoopValue).empty() && plan->schedule.buffers[id].size > 16_B) {
                QVERIFY(withBufferAt(*plan, id, plan->offsets[id] + 16_B)->hasErrors());
                ++shared;
            }
        }
        QVERIFY(shared >= 12);
    }

    /// Whatever the checker accepts must run to the same outputs; and it must refuse the rest.
    void sharesNoValueThatIsStillNeeded() {
        const ModelPtr model = swappingLoop();
        const PlanPtr apart =
            planModel(model, {.runtime = {.name = Runtime::Tflm, .planner = Planner::Bump}});
        const Step& loop = apart->schedule.steps[StepIndex(0)];
        const Routine& body = apart->schedule.routines[loop.children[1]];
        const auto onValue = [&](BufferId buffer, std::int32_t value) {
            return withBufferAt(*apart, buffer, apart->offsets[loop.bufferAt(Port::Output, value)]);
        };
        QCOMPARE(errorKinds(*onValue(body.inputs[1], 1)), "collision");
        QCOMPARE(errorKinds(*onValue(loop.bufferAt(Port::Input, 3), 3)), "collision");
        QCOMPARE(errorKinds(*onValue(body.inputs[3], 3)), "");
        QCOMPARE(errorOf<std::exception>([&] {
                     QVERIFY(verifyRewrite(model, plannedOffline(model, false), Agreement::Identical).ran);
                 }),
                 "");
    }
};

const Suite<LoopTest> loopTest;

}  // namespace arenascope::testing

#include "loop_test.moc"
