#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/kernel_harness.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class GruTest : public QObject {
    Q_OBJECT

    /// Two units over five steps of three features, with fixed weights of both signs.
    static ModelPtr smallGru() {
        ModelBuilder model;
        const auto weights = [&](const Shape& shape) {
            std::vector<float> values(elementCount(shape));
            std::ranges::generate(values,
                                  [at = 0]() mutable { return static_cast<float>(++at * 7 % 11 - 5) / 10; });
            return model.floats(shape, values);
        };
        model.output(model.apply(OpCode::GRU, {model.input({5, 1, 3}), weights({6, 3}), weights({6}),
                                               weights({6, 2}), weights({6}), weights({1, 2})}));
        return model.build();
    }

private slots:
    void hasTheGradientsOfFiniteDifferences() {
        for (const bool keepsAll : {false, true}) {
            for (const std::int32_t stateRows : {1, 2}) {
                ModelBuilder model;
                model.apply(OpCode::GRU,
                            {model.input({4, 2, 3}), model.input({6, 3}), model.input({6}),
                             model.input({6, 2}), model.input({6}), model.input({stateRows, 2})},
                            {.returnSequences = keepsAll});
                KernelHarness harness(model);
                QVERIFY(harness.gradientError({.wanted = {0, 1, 2, 3, 4, 5}}) < 2e-3);
                QVERIFY(harness.gradientError({.wanted = {3}, .add = true}) < 2e-3);
            }
        }
    }

    void trainsAlikeUnderOnertMicroAndIdeal() {
        const auto planUnder = [](Runtime runtime, std::optional<Cpu> cpu) {
            return planModel(
                smallGru(),
                {.runtime = {.name = runtime}, .training = {.mode = Mode::Training}, .device = {.cpu = cpu}});
        };
        const PlanPtr plan = planUnder(Runtime::OnertMicro, Cpu::CortexM4);
        QCOMPARE(errorsText(*plan), "");
        QVERIFY(largestDifference(trainedWeights(plan), trainedWeights(planUnder(Runtime::Ideal, {}))) <
                1e-6);

        Execution execution(plan, {.check = true, .hyperparameters = {.learningRate = 0.5F}});
        const std::vector<float> target{0.5F, -0.25F};
        execution.setTarget(std::as_bytes(std::span(target)));
        QCOMPARE(execution.trainables().size(), 4U);
        execution.train();
        const float first = execution.loss();
        for (int step = 0; step < 50; ++step) {
            execution.train();
        }
        QVERIFY(execution.loss() < first / 100);
        QVERIFY(execution.faults().empty());
    }
};

const Suite<GruTest> gruTest;

}  // namespace arenascope::testing

#include "gru_test.moc"
