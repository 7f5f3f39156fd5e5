#include "core/planning/runtimes/ideal/ideal.h"

#include "core/execution/execution.h"
#include "core/model_file/building/network.h"
#include "core/planning/placement.h"
#include "core/planning/runtimes/ideal/work.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/recomputation_front.h"
#include "tests/support/dense_models.h"
#include "tests/support/random_graph.h"
#include "tests/support/random_network.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class IdealTest : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t seeds = 12;

    static PlanOptions training(std::int32_t batch, Optimizer optimizer = Optimizer::Sgd) {
        return {.shapes = {.batch = batch},
                .runtime = {.name = Runtime::Ideal},
                .training = {.mode = Mode::Training, .optimizer = optimizer}};
    }

    /// In the file's order, with no alias and no byte used twice.
    static PlanPtr reusingNothing(const ModelPtr& model, PlanOptions options) {
        options.runtime.planner = Planner::Bump;
        const Schedule shaped = planModel(model, options)->schedule;
        return placeSchedule(scheduleIdeal(shaped.model, shaped.options, {.inPlace = false}));
    }

    /// The losses of two steps, then all trained weights.
    static std::vector<float> resultsOfTraining(const PlanPtr& plan) {
        Execution execution(plan, {.check = true, .hyperparameters = {.learningRate = 0.01F}});
        std::vector<float> results(2);
        for (float& loss : results) {
            execution.train();
            loss = execution.faults().empty() && !plan->hasErrors() ? execution.loss() : NAN;
        }
        for (const Execution::Trainable& trainable : execution.trainables()) {
            results.insert(results.end(), trainable.weights.begin(), trainable.weights.end());
        }
        return results;
    }

    static bool nearlyEqual(const std::vector<float>& got, const std::vector<float>& wanted) {
        return std::ranges::equal(
            got, wanted, [](float a, float b) { return std::abs(a - b) <= 1e-5F * (1 + std::abs(b)); });
    }

    static ModelPtr convolutions(int count) {
        Network net(1);
        TensorIndex tensor = net.input({1, 16, 16, 4});
        for (int layer = 0; layer < count; ++layer) {
            tensor = net.conv(tensor, 4, 1);
        }
        net.builder.output(net.globalMean(tensor));
        return net.builder.build();
    }

    static Bytes bytesOf(const Plan& plan, Role role) {
        Bytes total;
        for (const Buffer& buffer : plan.schedule.buffers) {
            total += buffer.role == role && buffer.arena.valid() ? buffer.size : 0_B;
        }
        return total;
    }

private slots:
    void keepsTheModelsInputsButNotThoseOfACalledSubgraph() {
        const PlanPtr plan =
            planModel(doublingLoop(), {.runtime = {.name = Runtime::Ideal, .keepInput = true}});
        QCOMPARE(errorsText(*plan), "");
    }

    void everyVariantGivesTheOutputsOfAPlanThatReusesNothing() {
        for (std::uint32_t seed = 0; seed < seeds; ++seed) {
            const ModelPtr model = randomGraph(seed, 20);
            Execution plain(reusingNothing(model, {.runtime = {.name = Runtime::Ideal}}));
            plain.run();
            for (const PlanOptions& options :
                 {PlanOptions{.runtime = {.name = Runtime::Ideal}},
                  PlanOptions{.runtime = {.name = Runtime::Ideal, .keepInput = true}},
                  PlanOptions{.runtime = {.name = Runtime::Ideal, .overlap = true}}}) {
                Execution execution(planModel(model, options), {.check = true});
                execution.run();
                QVERIFY(!execution.plan().hasErrors() && execution.faults().empty());
                QVERIFY(execution.output(0).data == plain.output(0).data);
            }
        }
    }

    void everyVariantTrainsAsAPlanThatReusesNothing() {
        std::int64_t recomputed = 0;
        for (std::uint32_t seed = 0; seed < seeds; ++seed) {
            const ModelPtr model = randomGraph(seed, 16);
            PlanOptions options = training(4);
            options.training.trainLayers = seed % 3 == 0 ? 9 : 0;
            const std::vector<float> wanted = resultsOfTraining(reusingNothing(model, options));
            for (int variant = 0; variant < 5; ++variant) {
                options.training.recompute = variant % 2 == 1;
                options.training.microBatch = variant / 2 == 1 ? std::optional(variant - 1) : std::nullopt;
                options.runtime.overlap = variant == 4;
                const PlanPtr plan = planModel(model, options);
                recomputed += recomputationIn(plan->schedule).operators;
                QVERIFY2(nearlyEqual(resultsOfTraining(plan), wanted),
                         fmt::format("seed {}, variant {}", seed, variant).c_str());
            }
        }
        QVERIFY(recomputed > 0);
    }

    void isNeverLargerThanTfliteMicro() {
        for (std::uint32_t seed = 0; seed < seeds; ++seed) {
            const ModelPtr model = randomGraph(seed, 30, ModelFormat::Tflite);
            QVERIFY(planModel(model, {.runtime = {.name = Runtime::Ideal}})->totalBytes <=
                    planModel(model, {})->totalBytes);
        }
    }

    void worksInPlaceUnlessTheInputIsKeptOrAnOutput() {
        ModelBuilder builder;
        const TensorIndex first = builder.apply(OpCode::RELU, {builder.input({1, 256})});
        builder.output(builder.apply(OpCode::TANH, {first}));
        QCOMPARE(planModel(builder.build(), {.runtime = {.name = Runtime::Ideal}})->totalBytes, 1024_B);
        QCOMPARE(
            planModel(builder.build(), {.runtime = {.name = Runtime::Ideal, .keepInput = true}})->totalBytes,
            2048_B);
        builder.output(first);
        QCOMPARE(planModel(builder.build(), {.runtime = {.name = Runtime::Ideal}})->totalBytes, 2048_B);
    }

    void holdsOnlyTheTrainedPartsOfWeights() {
        PlanOptions options = training(1, Optimizer::Adam);
        options.training.trainableOps = {{OperatorIndex(0), TrainedPart::Bias},
                                         {OperatorIndex(2), TrainedPart::Lower}};
        const PlanPtr plan = planModel(convolutions(3), options);
        QCOMPARE(bytesOf(*plan, Role::Weight), 16_B + 64_B + 16_B);
        QCOMPARE(bytesOf(*plan, Role::Gradient), 16_B + 32_B + 16_B);
        QCOMPARE(bytesOf(*plan, Role::OptimizerState), 128_B);
        QVERIFY(nearlyEqual(resultsOfTraining(plan),
                            resultsOfTraining(reusingNothing(convolutions(3), options))));
    }

    void updatesASharedWeightAfterItsLastReader() {
        Network net(2);
        const TensorIndex hidden = net.dense(net.dense(net.input({1, 4}), 4), 4);
        std::vector<TensorIndex> operands = net.builder.graph().operators.back().inputs;
        operands[0] = hidden;
        net.builder.output(net.builder.apply(OpCode::FULLY_CONNECTED, operands));
        const ModelPtr model = net.builder.build();
        PlanOptions updatingAtTheEnd = training(2);
        updatingAtTheEnd.training.microBatch = 1;
        QVERIFY(nearlyEqual(resultsOfTraining(planModel(model, training(2))),
                            resultsOfTraining(planModel(model, updatingAtTheEnd))));
    }

    void oneSampleWithSgdStoresNoGradientOfAWeight() {
        for (std::uint32_t seed = 0; seed < seeds; ++seed) {
            const ModelPtr model = randomTrainableNetwork(seed);
            const PlanPtr plan = planModel(model, training(1));
            QCOMPARE(std::ranges::count(plan->schedule.buffers, Role::Gradient, &Buffer::role), 0);
            // onert keeps whole activations and gradients, and has the same formulas.
            PlanOptions keepingAll = training(1);
            keepingAll.runtime = {.name = Runtime::Onert, .planner = Planner::Bump};
            Execution reference(planModel(model, keepingAll), {.hyperparameters = {.learningRate = 0.01F}});
            std::vector<float> expected(2);
            for (float& loss : expected) {
                reference.train();
                loss = reference.loss();
            }
            for (const Execution::Trainable& trained : reference.trainables()) {
                expected.insert(expected.end(), trained.weights.begin(), trained.weights.end());
            }
            QVERIFY(nearlyEqual(resultsOfTraining(plan), expected));
        }
    }

    void aPooledReluIsKeptAsBitsAndPositions() {
        Network net(1);
        const TensorIndex wide = net.conv(net.input({1, 8, 8, 1}), 16, 3);
        net.builder.output(net.dense(net.flatten(net.pool(wide)), 2));
        const PlanPtr plan = planModel(net.builder.build(), training(1));
        const Buffer& kept =
            *std::ranges::find(plan->schedule.buffers, fmt::format("t{}", wide), &Buffer::key);
        QCOMPARE(plan->schedule.steps[kept.last].phase, Phase::Forward);
        const auto sizeAt = [&](std::int32_t step, Port port) {
            return plan->schedule.buffers[plan->schedule.steps[StepIndex(step)].bufferAt(port)].size;
        };
        QCOMPARE(sizeAt(0, Port::Mask), kept.size / 32);
        QCOMPARE(sizeAt(1, Port::Argmax), kept.size / 16);
    }

    void aTightBudgetRecomputesMoreThanOnce() {
        const ModelPtr model = convolutions(24);
        PlanOptions options = training(2);
        const std::vector<PlanPtr> front = recomputationFront(model, options);
        options.training.recompute = true;
        const PlanPtr once = planModel(model, options);
        QVERIFY(recomputationIn(once->schedule).extraWork <= 0.34);
        QVERIFY(front.size() >= 4 && front.back()->requiredBytes < once->requiredBytes);
        options.budget.ram = front.back()->requiredBytes;
        const PlanPtr often = planModel(model, options);
        QVERIFY(fitsBudget(*often));
        QVERIFY(nearlyEqual(resultsOfTraining(often), resultsOfTraining(front.front())));
    }

    void recomputesOnlyAsFarAsTheBudgetNeeds() {
        const ModelPtr model = convolutions(24);
        PlanOptions options = training(2);
        const Bytes plain = planModel(model, options)->requiredBytes;
        options.training.recompute = true;
        const PlanPtr lowest = planModel(model, options);
        QVERIFY(lowest->requiredBytes < plain / 2);

        options.budget.ram = plain * 9 / 10;
        const PlanPtr enough = planModel(model, options);
        QVERIFY(fitsBudget(*enough));
        QVERIFY(recomputationIn(enough->schedule).operators <
                recomputationIn(lowest->schedule).operators / 3);
        options.budget.ram = plain;
        QCOMPARE(recomputationIn(planModel(model, options)->schedule).operators, 0);
    }
};

const Suite<IdealTest> idealTest;

}  // namespace arenascope::testing

#include "ideal_test.moc"
