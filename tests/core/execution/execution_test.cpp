#include "core/model_file/building/model_builder.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/open_plan.h"
#include "tests/support/random_graph.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class ExecutionTest : public QObject {
    Q_OBJECT

    static Execution checkedRun(const PlanPtr& plan) {
        Execution execution(plan, {.check = true});
        execution.run();
        return execution;
    }

private slots:
    void everyPlannerGivesTheOutputsOfAPlanThatReusesNothing() {
        for (std::uint32_t seed = 1; seed <= 12; ++seed) {
            const ModelPtr model = randomGraph(seed, 14);
            const auto expected = outputValues(
                checkedRun(planModel(model, {.runtime = {.name = Runtime::Tflm, .planner = Planner::Bump}})));
            QVERIFY(expected.front() != expected.back());
            for (const std::string_view runtime : {"onert", "onert-micro", "tflm", "ideal"}) {
                for (const std::string_view planner : namesOf(Planner{})) {
                    const std::string name = fmt::format("seed {}, {}, {}", seed, runtime, planner);
                    const PlanPtr plan = planModel(model, {.runtime = {parseName<Runtime>(runtime, ""),
                                                                       parseName<Planner>(planner, "")}});
                    const Execution execution = checkedRun(plan);
                    QVERIFY2(!plan->hasErrors() && execution.faults().empty(), name.c_str());
                    QVERIFY2(outputValues(execution) == expected, name.c_str());
                }
            }
        }
    }

    void aBrokenPlanGivesAWrongOutputAndCheckSaysWhy() {
        const PlanPtr sound = planModel(sampleModel("residual.circle"),
                                        {.runtime = {.name = Runtime::Tflm, .planner = Planner::Bump}});
        const BufferId skipped = sound->schedule.steps.at(0).bufferAt(Port::Output);
        const BufferId intruder = sound->schedule.steps.at(2).bufferAt(Port::Output);
        const PlanPtr broken = withBufferAt(*sound, intruder, sound->offsets[skipped]);
        QCOMPARE(errorKinds(*broken), "collision");

        const Execution execution = checkedRun(broken);
        QVERIFY(outputValues(execution) != outputValues(checkedRun(sound)));
        QCOMPARE(execution.faults().size(), 1);
        const ReadFault& fault = execution.faults().front();
        QCOMPARE(std::tuple(fault.step, fault.victim, fault.overwriter, fault.overwrittenIn),
                 std::tuple(StepIndex(3), skipped, intruder, StepIndex(2)));
        QCOMPARE(fault.message,
                 "step 3 (ADD) reads conv1 (t3), but bytes 0xc00 to 0x2bff of arena were overwritten by "
                 "conv3 (t9) in step 2 "
                 "(CONV_2D)");
    }

    void checkSeesAKernelThatOverwritesItsOwnInput() {
        const PlanPtr sound = planModel(sampleModel("chain.circle"),
                                        {.runtime = {.name = Runtime::Tflm, .planner = Planner::Bump}});
        const Step& conv = sound->schedule.steps.at(2);
        const Execution execution = checkedRun(
            withBufferAt(*sound, conv.bufferAt(Port::Output), sound->offsets[conv.bufferAt(Port::Input)]));
        QVERIFY(!execution.faults().empty());
        QCOMPARE(execution.faults().front().overwrittenIn, StepIndex(2));
    }

    void steppingBackRestoresValuesAndWeights() {
        Execution execution(planModel(sampleModel("shapes.circle"),
                                      {.runtime = {.name = Runtime::Ideal},
                                       .training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}}));
        const auto weights = [&] {
            const std::span<float> values = execution.trainables().back().weights;
            return std::vector(values.begin(), values.end());
        };
        const std::vector<float> before = weights();
        execution.runToEnd();
        const std::vector<float> after = weights();
        const float loss = execution.loss();
        QVERIFY(after != before);

        execution.runTo(StepIndex(2));
        execution.stepBack();
        QCOMPARE(execution.lastStep(), StepIndex(1));
        QCOMPARE(weights(), before);
        execution.runToEnd();
        QCOMPARE(weights(), after);
        QCOMPARE(execution.loss(), loss);
        QCOMPARE(execution.stepsTrained(), 1);
    }

    void stopsAtAnOperatorWithoutAKernel() {
        ModelBuilder builder;
        const TensorIndex result = builder.tensor({4});
        builder.add({.code = OpCode::CUSTOM,
                     .inputs = {builder.apply(OpCode::RELU, {builder.input({4})})},
                     .outputs = {result},
                     .customName = "Mine"});
        builder.output(result);
        Execution execution(planModel(builder.build(), {.runtime = {.name = Runtime::Ideal}}));
        VERIFY_CONTAINS(errorOf<RunError>([&] { execution.run(); }),
                        "built.circle: step 1, operator 1 (Mine): there is no kernel");
        QCOMPARE(execution.lastStep(), StepIndex(0));
    }

    void refusesMisuse() {
        const PlanPtr plan = planModel(sampleModel("chain.circle"), {});
        Execution execution(plan);
        VERIFY_CONTAINS(errorOf([&] { execution.setInput(0, asData("abcd")); }),
                        "needs 6912 bytes, but got 4");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = execution.output(0); }), "not finished");
        VERIFY_CONTAINS(errorOf([&] { execution.train(); }), "needs a training plan");
        VERIFY_CONTAINS(errorOf([&] { Execution(plan, {.memoryLimit = 1024_B}); }),
                        "chain.circle: running it takes more than the limit");
    }
};

const Suite<ExecutionTest> executionTest;

}  // namespace arenascope::testing

#include "execution_test.moc"
