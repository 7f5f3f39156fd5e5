#include "core/planning/runtimes/onert/onert.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/kernel_harness.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OnertTrainingTest : public QObject {
    Q_OBJECT

    static PlanPtr planOf(const ModelPtr& model, PlanOptions options) {
        options.runtime.name = Runtime::Onert;
        options.training.mode = Mode::Training;
        return planModel(model, options);
    }

private slots:
    void plansEachKindOfTensorInItsOwnArena() {
        const PlanPtr plan = planOf(denseResidual(), {});
        QCOMPARE(errorsText(*plan), "");
        VERIFY_CONTAINS(eventsText(*plan, "activations"),
                        "+t3 +t6 +t7 +t10 +loss -t10 -y_true -t7 -t6 -t0 -t3 -loss");
        VERIFY_CONTAINS(eventsText(*plan, "backprop"), "+t10 +y_true +t7 -t10 +t6 +t3 -t7 -t6 +t0 -t3");
        QCOMPARE(eventsText(*plan, "gradient"), "+t8 +t9 -t8 -t9 +t4 +t5 -t4 -t5 +t1 +t2 -t1 -t2");
        QCOMPARE(eventsText(*plan, "disposable"), "+op2.t3 -op2.t3 +op1.t3 -op1.t3");
        QCOMPARE(arenaSize(*plan, "trainable"), Bytes(128 + 32 + 256 + 32 + 64 + 16));
        QCOMPARE(arenaSize(*plan, "optimizer-state") + arenaSize(*plan, "layer-scope"), 0_B);
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::UnreadGradient), "t0");
    }

    void mirrorsAllConstantsForAdam() {
        const PlanPtr plan =
            planOf(denseResidual(), {.training = {.trainLayers = 1, .optimizer = Optimizer::Adam}});
        const Bytes constants = arenaSize(*plan, "trainable");
        QCOMPARE(arenaSize(*plan, "optimizer-state"), constants * 2);
        QCOMPARE(plan->offsets[keyedBuffer(*plan, "t8.v")],
                 plan->offsets[keyedBuffer(*plan, "t8", "trainable")] + constants);
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::UnusedOptimizerState), "896 bytes");
    }

    void plansKernelBlocksInLayerScopeOnRequest() {
        const PlanPtr stock = planOf(pooledConvolution(), {});
        // The convolution has W, Y and W, the pool its argmax, and the dense layer W, X and Y.
        QCOMPARE(outsideSize(*stock, "kernel-scratch"), Bytes(16 + 256 + 16 + 64 + 128 + 64 + 8));
        const PlanPtr scoped = planOf(pooledConvolution(), {.training = {.layerScope = true}});
        QCOMPARE(outsideSize(*scoped, "kernel-scratch"), 0_B);
        VERIFY_CONTAINS(eventsText(*scoped, "layer-scope"),
                        "+op1.s0 +op3.s0 +op3.s1 +op3.s2 -op3.s0 -op3.s1 -op3.s2 -op1.s0 +op0.s0");
        QCOMPARE(arenaSize(*scoped, "layer-scope"), 288_B);
    }

    void trainsToTheSameWeightsAsTheIdealRuntime() {
        ModelBuilder squaring;
        const TensorIndex hidden = addDense(squaring, squaring.input({1, 4}), 4);
        squaring.output(addDense(squaring, squaring.apply(OpCode::MUL, {hidden, hidden}), 2));
        for (const ModelPtr& model : {denseResidual(), pooledConvolution(), squaring.build()}) {
            for (const bool layerScope : {false, true}) {
                const PlanOptions options{
                    .shapes = {.batch = 3},
                    .training = {.optimizer = Optimizer::Adam, .layerScope = layerScope}};
                const PlanOptions ideal{.shapes = {.batch = 3},
                                        .runtime = {.name = Runtime::Ideal},
                                        .training = {.mode = Mode::Training, .optimizer = Optimizer::Adam}};
                QVERIFY(largestDifference(trainedWeights(planOf(model, options)),
                                          trainedWeights(planModel(model, ideal))) < 1e-5);
            }
        }
    }

    void overwritesAFrozenBranchUnlessNothingIsReused() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 10});
        const TensorIndex trunk = addDense(model, input, 16);
        const TensorIndex gate = addDense(model, trunk, 12);
        const TensorIndex gated = model.apply(OpCode::MUL, {gate, addDense(model, trunk, 12)});
        model.output(addDense(model, model.apply(OpCode::SUB, {gated, addDense(model, input, 12)}), 3));
        const PlanPtr faulty = planOf(model.build(), {.training = {.trainLayers = 2}});
        QVERIFY(!findingsText(*faulty, FindingKind::Collision).isEmpty());
        QVERIFY(!findingsText(*faulty, FindingKind::TwoOrders).isEmpty());
        QCOMPARE(errorsText(*planOf(model.build(),
                                    {.runtime = {.planner = Planner::Bump}, .training = {.trainLayers = 2}})),
                 "");
    }

    void givesEachReaderOfSharedWeightsACopy() {
        ModelBuilder model;
        const TensorIndex hidden = addDense(model, model.input({1, 4}), 4);
        model.output(model.apply(OpCode::FULLY_CONNECTED, {hidden, TensorIndex(1), TensorIndex(2)}));
        const PlanPtr plan = planOf(model.build(), {});
        QCOMPARE(arenaSize(*plan, "trainable"), 160_B);
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::UntiedWeights), "t1");
    }

    void namesWhatItCannotTrainAndWhatToTry() {
        ModelBuilder model;
        const TensorIndex hidden = model.apply(OpCode::TANH, {addDense(model, model.input({1, 4}), 4)});
        model.output(addDense(model, model.apply(OpCode::ADD, {hidden, hidden}), 2));
        const QString refusals = findingsText(*planOf(model.build(), {}), FindingKind::Refused);
        VERIFY_CONTAINS(refusals, "operator 1 (TANH) has no training form");
        VERIFY_CONTAINS(refusals, "operator 2 (ADD) has the same input twice");
        VERIFY_CONTAINS(refusals, "--train-layers 1");
    }

    void hasNoBackwardPassWithoutWeightsInRange() {
        ModelBuilder model;
        model.output(model.apply(OpCode::RELU, {addDense(model, model.input({1, 4}), 4)}));
        const PlanPtr plan = planOf(model.build(), {.training = {.trainLayers = 1}});
        QCOMPARE(plan->schedule.steps.back().phase, Phase::Loss);
        QVERIFY(!findingsText(*plan, FindingKind::NothingTrained).isEmpty());
    }

    void refusesAFileWithAFixedBatchAboveOne() {
        ModelBuilder model;
        const TensorIndex input = model.input({3, 4});
        const TensorIndex output = addDense(model, input, 2);
        model.output(output);
        VERIFY_CONTAINS(findingsText(*planOf(model.build(), {.shapes = {.batch = 1}}), FindingKind::Refused),
                        "tensor 0 has the shape [3, 4]");
        model[input].signature = {-1, 4};
        model[output].signature = {-1, 2};
        QCOMPARE(errorsText(*planOf(model.build(), {})), "");
    }

    void refusesDepthwiseBlocksWhoseSizeWouldOverflow() {
        const Operator op{OpCode::DEPTHWISE_CONV_2D};
        const Tensor picture{.shape = {1 << 30, 1, 1, 4}};
        const Tensor filter{.shape = {1, 1 << 16, 1 << 16, 4}};
        QVERIFY(!errorOf([&] {
                     onert::backwardBlocksOf({&op, {&picture, &filter}, {&picture}}, 2);
                 }).isEmpty());
    }
};

const Suite<OnertTrainingTest> onertTrainingTest;

}  // namespace arenascope::testing

#include "onert_training_test.moc"
