#include "core/execution/execution.h"
#include "core/planning/search/plan_model.h"
#include "sample_models/maker/transformers.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TransformerTrainingTest : public QObject {
    Q_OBJECT

    static PlanOptions trainingOptions() {
        PlanOptions options;
        options.runtime.name = Runtime::Ideal;
        options.training.mode = Mode::Training;
        options.training.loss = Loss::CrossEntropy;
        return options;
    }

    static double lossOf(Execution& execution) {
        execution.run(RunKind::Evaluation);
        return execution.loss();
    }

private slots:
    /// With a learning rate of 1, what a step of SGD takes off a weight is its gradient.
    void everyWeightMovesAsFiniteDifferencesSay() {
        for (const bool recompute : {false, true}) {
            PlanOptions options = trainingOptions();
            options.training.recompute = recompute;
            const PlanPtr plan = planModel(makeEncoder(4, 8, 3).build(), options);
            Execution trained(plan, {.check = true, .hyperparameters = {.learningRate = 1}});
            Execution probed(plan);
            trained.train();
            QVERIFY(trained.faults().empty());
            const auto before = probed.trainables();
            QCOMPARE(before.size(), 10);  // Seven matrices, two scales and an offset.
            for (std::size_t tensor = 0; tensor < before.size(); ++tensor) {
                for (std::size_t index = 0; index < before[tensor].weights.size(); index += 7) {
                    constexpr float nudge = 0.004F;
                    float& weight = before[tensor].weights[index];
                    const float original = std::exchange(weight, weight + nudge);
                    const double above = lossOf(probed);
                    weight = original - nudge;
                    const double slope = (above - lossOf(probed)) / (2 * nudge);
                    weight = original;
                    QCOMPARE_LT(std::abs(original - trained.trainables()[tensor].weights[index] - slope),
                                2e-3);
                }
            }
        }
    }

    void itLearnsASample() {
        PlanOptions options = trainingOptions();
        options.training.optimizer = Optimizer::Adam;
        Execution execution(planModel(makeEncoder(4, 8, 3).build(), options),
                            {.hyperparameters = {.learningRate = 0.01F}});
        const std::array<float, 3> target{0, 1, 0};
        execution.setTarget(std::as_bytes(std::span(target)));
        const double first = lossOf(execution);
        for (int step = 0; step < 30; ++step) {
            execution.train();
        }
        QCOMPARE_LT(lossOf(execution), first / 20);
    }
};

const Suite<TransformerTrainingTest> transformerTrainingTest;

}  // namespace arenascope::testing

#include "transformer_training_test.moc"
