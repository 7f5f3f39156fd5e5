#include "core/kernels/optimizer.h"

#include <cmath>

#include "tests/support/test_main.h"

namespace arenascope::testing {

class OptimizerTest : public QObject {
    Q_OBJECT

    /// A weight that starts at 0, after gradients of 1 and then 3. The constants are large so that each one
    /// shows.
    static double afterTwoAdamSteps(const TrainingFormulas& formulas) {
        std::vector<float> weights(19);
        std::vector<float> m(19);
        std::vector<float> v(19);
        for (const int number : {1, 2}) {
            const std::vector<float> gradient(19, number == 1 ? 1 : 3);
            updateWeights(formulas, {.learningRate = 1, .beta1 = 0.5, .epsilon = 1},
                          {weights, gradient, m, v, number});
        }
        return weights.front() == weights.back() ? weights.front() : 0;
    }

private slots:
    void descendsByTheScaledGradient() {
        std::vector<float> weights{1, 2};
        const std::vector<float> gradient{8, -4};
        updateWeights({.updateScale = 0.25}, {.learningRate = 0.5}, {weights, gradient});
        QCOMPARE(weights, (std::vector<float>{0, 2.5}));
    }

    // In both, m is 0.5 and then 1.75, and v is 0.25 and then 2.4375.

    void followsKerasAdam() {
        const double expected = -std::sqrt(0.25) / 0.5 * 0.5 / (std::sqrt(0.25) + 1) -
                                std::sqrt(0.4375) / 0.75 * 1.75 / (std::sqrt(2.4375) + 1);
        QVERIFY(std::abs(afterTwoAdamSteps({.optimizer = Optimizer::Adam, .defaultBeta2 = 0.75}) - expected) <
                1e-6);
    }

    void canKeepEpsilonInsideTheRoot() {
        const double expected =
            -0.5 / 0.5 / std::sqrt(0.25 / 0.25 + 1) - 1.75 / 0.75 / std::sqrt(2.4375 / 0.4375 + 1);
        const TrainingFormulas formulas{
            .optimizer = Optimizer::Adam, .epsilonInsideRoot = true, .defaultBeta2 = 0.75};
        QVERIFY(std::abs(afterTwoAdamSteps(formulas) - expected) < 1e-6);
    }
};

const Suite<OptimizerTest> optimizerTest;

}  // namespace arenascope::testing

#include "optimizer_test.moc"
