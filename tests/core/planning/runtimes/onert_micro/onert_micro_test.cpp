#include <fmt/format.h>

#include "core/formats/plan_json.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/kernel_harness.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class OnertMicroTest : public QObject {
    Q_OBJECT

    static PlanPtr planOf(const ModelPtr& model, PlanOptions options = {}) {
        options.runtime.name = Runtime::OnertMicro;
        return planModel(model, options);
    }

    static PlanPtr trainingPlanOf(const ModelPtr& model, PlanOptions options) {
        options.training.mode = Mode::Training;
        return planOf(model, std::move(options));
    }

    /// The alloc slots, then the free slots.
    static std::string listsText(const Plan& plan, Phase phase) {
        const auto slotsText = [](const std::vector<std::vector<TensorIndex>>& list) {
            std::string text;
            for (const std::vector<TensorIndex>& slot : list) {
                text += fmt::format("[{}]", fmt::join(slot, " "));
            }
            return text;
        };
        const SlotLists& lists = plan.schedule.lists.at(phase);
        return slotsText(lists.alloc) + " / " + slotsText(lists.free);
    }

private slots:
    void neverReleasesTheSecondInputOfAnInPlaceAdd() {
        ModelBuilder model;
        const TensorIndex input = model.input({1, 4});
        const TensorIndex left = addDense(model, input, 8);
        model.output(addDense(model, model.apply(OpCode::ADD, {left, addDense(model, input, 8)}), 2));
        const PlanPtr plan = planOf(model.build());
        QCOMPARE(listsText(*plan, Phase::Forward), "[3][6][][10] / [][0][][7][10]");
        QCOMPARE(eventsText(*plan, "heap"), "+t0 +t3 +t6 -t0 +t10 -t3");
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::NeverReleased), "t6");
        QCOMPARE(errorsText(*plan), "");
    }

    void aSavedPlanReopensWhenOnlyTheSecondOutputOfASplitHasAGradient() {
        ModelBuilder builder;
        const TensorIndex whole = addDense(builder, builder.input({1, 4}), 8);
        const TensorIndex unused = builder.tensor({1, 6});
        const TensorIndex used = builder.tensor({1, 2});
        builder.add({.code = OpCode::SPLIT_V,
                     .inputs = {whole, builder.integers({2}, {6, 2}), builder.integers({}, {1})},
                     .outputs = {unused, used},
                     .options = {.present = true, .count = 2}});
        builder.output(addDense(builder, used, 2));
        const ModelPtr model = builder.build();
        const PlanPtr plan = planOf(model, {.training = {.mode = Mode::Training}});
        QCOMPARE(parsePlan(planJson(*plan), model)->totalBytes, plan->totalBytes);
    }

    void keepsTheInputOnRequestUnlessAnOperatorTakesItOver() {
        QCOMPARE(listsText(*planOf(denseChain({4, 8, 2}), {.runtime = {.keepInput = true}}), Phase::Forward),
                 "[3][6] / [][3][6]");
        ModelBuilder model;
        model.output(addDense(model, model.apply(OpCode::RELU, {model.input({1, 4})}), 2));
        VERIFY_CONTAINS(
            findingsText(*planOf(model.build(), {.runtime = {.keepInput = true}}), FindingKind::InputNotKept),
            "t0");
    }

    void paysForHeadersAndAlignment() {
        const ModelPtr model = denseChain({3, 5});
        QCOMPARE(planOf(model, {.runtime = {.alignment = 1_B, .heapHeader = 0_B}})->totalBytes, 32_B);
        QCOMPARE(planOf(model)->totalBytes, Bytes(8 + 16 + 8 + 20));
    }

    void reportsInPlaceWorkWithTooSmallABlockOrNone() {
        ModelBuilder broadcast;
        const TensorIndex row = broadcast.input({1, 4});
        broadcast.output(
            addDense(broadcast, broadcast.apply(OpCode::ADD, {row, broadcast.input({64, 4})}), 2));
        VERIFY_CONTAINS(findingsText(*planOf(broadcast.build()), FindingKind::Overflow),
                        "t2 needs 1024 bytes");

        ModelBuilder constant;
        constant.output(constant.apply(OpCode::RELU, {constant.floats({2}, {1, 2})}));
        VERIFY_CONTAINS(findingsText(*planOf(constant.build()), FindingKind::NoBlock), "t1");
    }

    void makesTheBackwardLists() {
        const PlanPtr plan = trainingPlanOf(denseChain({4, 8, 6, 2}), {.training = {.trainLayers = 2}});
        QCOMPARE(listsText(*plan, Phase::Forward), "[3][6][9] / [0][][][9]");
        QCOMPARE(listsText(*plan, Phase::Backward), "[6 7 8][4 5] / [9][3 6]");
        QCOMPARE(errorsText(*plan), "");
    }

    void holdsAccumulatorsAndMomentsInTheSteadyState() {
        const ModelPtr model = denseChain({4, 2});
        const Bytes weights{40};
        const Bytes oneSample = Bytes(16 + 8 + 8) + weights;
        QCOMPARE(trainingPlanOf(model, {})->lowerBound, oneSample);
        const PlanPtr plan =
            trainingPlanOf(model, {.shapes = {.batch = 5}, .training = {.optimizer = Optimizer::Adam}});
        QCOMPARE(plan->lowerBound, oneSample + weights * 3);
        QCOMPARE(plan->schedule.routines[plan->schedule.passes.at(1)].repeats, 4);
        QCOMPARE(outsideSize(*plan, "model"), Bytes(model->file.bytes.size()));
    }

    void trainsSampleBySampleToTheWeightsOfAWholeBatch() {
        const TrainableOps parts{{OperatorIndex(0), TrainedPart::Upper},
                                 {OperatorIndex(3), TrainedPart::Bias}};
        for (const TrainableOps& trainable : {TrainableOps(), parts}) {
            const PlanOptions options{.shapes = {.batch = 3},
                                      .runtime = {.name = Runtime::Ideal},
                                      .training = {.mode = Mode::Training, .trainableOps = trainable}};
            const PlanPtr plan = trainingPlanOf(pooledConvolution(), options);
            QCOMPARE(errorsText(*plan), "");
            QVERIFY(largestDifference(trainedWeights(plan),
                                      trainedWeights(planModel(pooledConvolution(), options))) < 1e-5);
        }
    }

    void allocatesTheGradientOfABranchTooLate() {
        const PlanPtr plan = trainingPlanOf(denseResidual(), {});
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::LateGradient), "t3");
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::Refused), "operator 2 (ADD) has no backward kernel");
        VERIFY_CONTAINS(findingsText(*trainingPlanOf(denseResidual(), {.training = {.trainLayers = 3}}),
                                     FindingKind::LateGradient),
                        "t3");
    }

    void freesWhatBackwardNeedsIfAskedForTooManyLayers() {
        const PlanPtr plan = trainingPlanOf(denseChain({4, 8, 2}), {.training = {.trainLayers = 3}});
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::UseAfterRelease), "t3");
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::TooManyLayers), "--train-layers 0");
    }

    void overrunsHalfADenseGradient() {
        const PlanPtr plan = trainingPlanOf(
            denseChain({4, 6}), {.training = {.trainableOps = {{OperatorIndex(0), TrainedPart::Upper}}}});
        QCOMPARE(plan->schedule.buffers[keyedBuffer(*plan, "t1", "heap")].size, 48_B);
        VERIFY_CONTAINS(findingsText(*plan, FindingKind::Overflow), "t1");
    }

    void keepsAGrusHistoryUntilItsBackward() {
        ModelBuilder model;
        const auto zeros = [&](const Shape& shape) {
            return model.floats(shape, std::vector<float>(elementCount(shape)));
        };
        const std::vector inputs{model.input({5, 1, 3}), zeros({6, 3}), zeros({6}),
                                 zeros({6, 2}),          zeros({6}),    zeros({1, 2})};
        const TensorIndex output = model.tensor({1, 1, 2});
        model.add({OpCode::GRU, inputs, {output}});
        model.output(output);
        const PlanPtr plan = trainingPlanOf(model.build(), {});
        const Buffer& history = plan->schedule.buffers[keyedBuffer(*plan, "op0.s0")];
        QCOMPARE(history.size, Bytes(5 * 9 * 8));
        QCOMPARE(plan->schedule.steps[history.last].phase, Phase::Backward);
    }

    void growsWithTheBatchInInference() {
        const ModelPtr model = denseChain({4, 2});
        QCOMPARE(planOf(model, {.shapes = {.batch = 64}})->lowerBound, planOf(model)->lowerBound * 64);
    }

    void reportsAProductThatItWouldNotTranspose() {
        for (const bool transposes : {false, true}) {
            ModelBuilder model;
            model.output(model.apply(OpCode::BATCH_MATMUL, {model.input({2, 3, 3}), model.input({2, 3, 4})},
                                     {.transposeLeft = transposes}));
            QCOMPARE(errorsText(*planOf(model.build())).contains("adj_x"), transposes);
        }
    }

    void reportsMoreTensorsThanItsIdsCount() {
        Model model = *denseChain({4, 2});
        model.graphs[mainGraph].tensors.resize(70'000);
        VERIFY_CONTAINS(
            findingsText(*planOf(std::make_shared<Model>(std::move(model))), FindingKind::Overflow),
            "16-bit");
    }
};

const Suite<OnertMicroTest> onertMicroTest;

}  // namespace arenascope::testing

#include "onert_micro_test.moc"
