#include "core/kernels/loss.h"

#include <cmath>

#include "tests/support/test_main.h"

namespace arenascope::testing {

class LossTest : public QObject {
    Q_OBJECT

    using Floats = std::vector<float>;

    static double lossOf(const TrainingFormulas& formulas, const Floats& prediction, const Floats& target,
                         std::span<float> gradient = {}) {
        return computeLoss(
            formulas,
            {.samples = 2, .classes = 2, .prediction = prediction, .target = target, .gradient = gradient});
    }

    static constexpr TrainingFormulas probabilities{.loss = Loss::CrossEntropy};
    static constexpr TrainingFormulas logits{.loss = Loss::CrossEntropy, .fromLogits = true};

private slots:
    void givesEachSampleItsMeanSquare() {
        const Floats prediction{1, 2, 0, 0};
        const Floats target{0, 5, 0, 1};
        Floats losses(2);
        QCOMPARE(computeLoss({}, {2, 2, prediction, target, losses}), 5.5);
        QCOMPARE(losses, (Floats{5, 0.5}));
    }

    void takesCrossEntropyFromProbabilitiesOrLogits() {
        const Floats target{1, 0, 0, 1};
        QCOMPARE(lossOf(probabilities, {0.25, 0.75, 0.5, 0.5}, target), std::log(8));
        QVERIFY(std::abs(lossOf(logits, {0, std::log(3.0F), 1000, 1000}, target) - std::log(8)) < 1e-6);
    }

    void keepsTheLogarithmFinite() {
        TrainingFormulas formulas{.loss = Loss::CrossEntropy, .probabilityFloor = 0.25};
        QCOMPARE(lossOf(formulas, {0, 1, 0.25, 0.75}, {1, 0, 1, 0}), std::log(16));
        formulas.floorIsAdded = true;
        QCOMPARE(lossOf(formulas, {0, 1, 0.25, 0.75}, {1, 0, 1, 0}), std::log(8));
    }

    void hasTheGradientOfFiniteDifferences() {
        const Floats prediction{0.3, 0.7, 0.9, 0.1, 0.4, 0.6, 0.2, 0.8};
        const Floats target{1, 0, 0.25, 0.75, 0, 1, 0.5, 0.5};
        for (TrainingFormulas formulas : {TrainingFormulas(), probabilities, logits}) {
            formulas.gradientScale = 0.5;
            Floats gradient(prediction.size());
            lossOf(formulas, prediction, target, gradient);
            for (std::size_t index = 0; index < prediction.size(); ++index) {
                Floats above = prediction;
                Floats below = prediction;
                above[index] += 1e-3F;
                below[index] -= 1e-3F;
                const double slope =
                    (lossOf(formulas, above, target) - lossOf(formulas, below, target)) / 2e-3;
                QVERIFY(std::abs(gradient[index] - 0.5 * slope) < 1e-3);
            }
        }
    }
};

const Suite<LossTest> lossTest;

}  // namespace arenascope::testing

#include "loss_test.moc"
