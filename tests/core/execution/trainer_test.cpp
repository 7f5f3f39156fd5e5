#include "core/execution/trainer.h"

#include "core/formats/checkpoint.h"
#include "core/formats/samples.h"
#include "core/model_file/model_reader.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/quadrant_task.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TrainerTest : public QObject {
    Q_OBJECT

    using Losses = std::vector<float>;

    /// Four batches of four, and two samples left over.
    const QuadrantTask task{18};

    [[nodiscard]] Execution executionOf(float rate, Runtime runtime = Runtime::Ideal,
                                        Loss loss = Loss::CrossEntropy) const {
        const PlanOptions options{
            .shapes = {.batch = 4},
            .runtime = {.name = runtime},
            .training = {.mode = Mode::Training, .loss = loss, .optimizer = Optimizer::Adam}};
        return Execution(planModel(task.builder.build(), options),
                         {.check = true, .hyperparameters = {.learningRate = rate}});
    }

    Losses train(Execution& execution, const TrainingRun& run, const Samples& targets) const {
        Losses losses;
        trainOn(execution, DataSet(execution, {task.points}, targets), run,
                [&](const TrainingProgress& progress) { losses.push_back(progress.loss); });
        return losses;
    }

    [[nodiscard]] Losses lossesOf(float rate, const TrainingRun& run) const {
        Execution execution = executionOf(rate);
        return train(execution, run, task.classes);
    }

    [[nodiscard]] QString refusalOf(const Samples& inputs, const Samples& targets,
                                    Loss loss = Loss::CrossEntropy) const {
        return errorOf([&] { return DataSet(executionOf(0, Runtime::Ideal, loss), {inputs}, targets); });
    }

    static Samples filled(const Shape& shape, double value) {
        return {"odd.npy",
                arrayOf(ElementType::Float64, shape, std::vector<double>(elementCount(shape), value))};
    }

private slots:
    void learns() {
        const Losses losses = lossesOf(0.3F, {.steps = 81});
        QVERIFY(losses.front() > 1);
        QVERIFY(losses.back() < 0.2);
    }

    void takesClassNumbersAsOneHotTargets() {
        Execution execution = executionOf(0.1F);
        QCOMPARE(train(execution, {.steps = 6}, task.oneHot), lossesOf(0.1F, {.steps = 6}));
    }

    void dropsTheIncompleteBatch() {
        const Losses losses = lossesOf(0, {.steps = 8});
        QVERIFY(losses[0] != losses[1]);
        QCOMPARE(Losses(losses.begin(), losses.begin() + 4), Losses(losses.begin() + 4, losses.end()));
    }

    void shufflesEachEpochByTheSeed() {
        const Losses losses = lossesOf(0, {.steps = 8, .shuffle = true});
        QVERIFY(losses[0] != losses[4]);
        QCOMPARE(lossesOf(0, {.steps = 8, .shuffle = true}), losses);
        QVERIFY(lossesOf(0, {.steps = 8, .shuffle = true, .seed = 1}) != losses);
    }

    void resumesAsIfNeverStopped() {
        for (const Runtime runtime : {Runtime::Ideal, Runtime::Onert, Runtime::OnertMicro}) {
            Execution whole = executionOf(0.1F, runtime);
            const DataSet data(whole, {task.points}, task.classes);
            train(whole, {.steps = 6, .shuffle = true}, task.classes);
            const std::string file = checkpointBytes(whole.plan().schedule, checkpointOf(whole, 0));
            Execution resumed = executionOf(0.1F, runtime);
            resumeFrom(parseCheckpoint(resumed.plan().schedule, asData(file)), resumed);
            const TrainingRun rest{.steps = 5, .shuffle = true};
            QCOMPARE(train(resumed, rest, task.classes), train(whole, rest, task.classes));
            QVERIFY(checkpointOf(resumed, 0) == checkpointOf(whole, 0));
        }
    }

    void stopsBetweenTwoSteps() {
        Execution execution = executionOf(0.1F);
        std::stop_source stop;
        const auto stopInSecondEpoch = [&](const TrainingProgress& progress) {
            if (progress.epoch == 2) {
                stop.request_stop();
            }
        };
        trainOn(execution, DataSet(execution, {task.points}, task.classes), {.steps = 100}, stopInSecondEpoch,
                stop.get_token());
        QCOMPARE(execution.stepsTrained(), 5);
    }

    void savesTheTrainedWeights() {
        Execution execution = executionOf(0.1F);
        train(execution, {.steps = 2}, task.classes);
        const ModelPtr original = task.builder.build();
        const ModelPtr saved = trainedModel(execution);
        const ConstData weights = saved->graphs[mainGraph].tensors[task.weights].data;
        QVERIFY(std::ranges::equal(viewAs<float>(weights), execution.trainables().front().weights));
        QVERIFY(!std::ranges::equal(weights, original->graphs[mainGraph].tensors[task.weights].data));
    }

    void saysWhenTheLossIsNoLongerFinite() {
        VERIFY_CONTAINS(errorOf<RunError>([&] { return lossesOf(3e38F, {.steps = 50}); }),
                        "smaller learning rate");
    }

    void refusesDataThatDoesNotSuitTheModel() {
        VERIFY_CONTAINS(refusalOf(filled({18, 3}, 0), task.classes),
                        "odd.npy: its shape is [18, 3], so a sample is [3], but input 0 takes [2]");
        VERIFY_CONTAINS(refusalOf(filled({17, 2}, 0), task.classes), "17 samples, but classes.npy holds 18");
        VERIFY_CONTAINS(refusalOf(filled({3, 2}, 0), filled({3}, 0)), "fewer than one batch of 4");
        VERIFY_CONTAINS(refusalOf(filled({}, 0), task.classes), "no list of samples");
        VERIFY_CONTAINS(refusalOf(filled({18, 2}, 1e300), task.classes), "sample 1 holds 1e+300");
        VERIFY_CONTAINS(refusalOf(task.points, filled({18, 3}, 0)), "the model's output is [4]");
        VERIFY_CONTAINS(refusalOf(task.points, filled({18}, 4)), "the classes 0 to 3");
        VERIFY_CONTAINS(refusalOf(task.points, filled({18, 1}, 0.5)), "class number 0.5");
        VERIFY_CONTAINS(refusalOf(task.points, task.classes, Loss::MeanSquaredError),
                        "use --loss cross-entropy");
    }

    void trainsABiasWholeWhateverItsShape() {
        const auto trainedBias = [](const Shape& shape, Runtime runtime) {
            ModelBuilder builder;
            builder.output(
                builder.apply(OpCode::FULLY_CONNECTED,
                              {builder.input({1, 1}), builder.floats({8, 1}, std::vector<float>(8, 1)),
                               builder.floats(shape, std::vector<float>(8))}));
            PlanOptions options{.runtime = {.name = runtime}, .training = {.mode = Mode::Training}};
            options.training.trainableOps = {{OperatorIndex(0), TrainedPart::Lower}};
            Execution execution(planModel(builder.build(), options));
            execution.train();
            const std::span<float> bias = execution.trainables().back().weights;
            return std::vector(bias.begin(), bias.end());
        };
        for (const Runtime runtime : {Runtime::Ideal, Runtime::OnertMicro}) {
            QCOMPARE(std::ranges::count(trainedBias({8}, runtime), 0.0F), 0);
            QCOMPARE(trainedBias({1, 8}, runtime), trainedBias({8}, runtime));
            QCOMPARE(trainedBias({8, 1}, runtime), trainedBias({8}, runtime));
        }
    }

    void refusesTargetsThatAreEmptyOrHuge() {
        const auto refusalFor = [](std::int32_t classes, std::int32_t samples) {
            ModelBuilder builder;
            const TensorIndex score =
                builder.apply(OpCode::FULLY_CONNECTED, {builder.input({1, 1}), builder.floats({1, 1}, {1})});
            builder.output(builder.apply(OpCode::TILE, {score, builder.integers({2}, {1, classes})}));
            const Execution execution(planModel(
                builder.build(), {.runtime = {.name = Runtime::Ideal},
                                  .training = {.mode = Mode::Training, .loss = Loss::CrossEntropy}}));
            return errorOf([&] {
                return DataSet(execution, {filled({samples, 1}, 0)}, filled({samples}, 0));
            });
        };
        VERIFY_CONTAINS(refusalFor(1 << 18, 1 << 13), "odd.npy: one-hot targets for 262144 classes take 8.0");
        VERIFY_CONTAINS(refusalFor(0, 1), "its output is empty");
    }

    void refusesABackwardThroughAnInputThatIsSizedAtRunTime() {
        ModelBuilder builder;
        const TensorIndex dense =
            builder.apply(OpCode::FULLY_CONNECTED, {builder.input({1, 1}), builder.floats({1, 1}, {1})});
        const TensorIndex rest = builder.tensor({1, 1});
        const TensorIndex joined = builder.tensor({1, 2});
        builder[rest].signature = {1, -1};
        builder.add(
            {OpCode::FILL, {builder.input({2}, ElementType::Int32), builder.floats({}, {7})}, {rest}});
        builder.add({OpCode::CONCATENATION, {dense, rest}, {joined}, {.axis = 1}});
        builder.output(joined);
        VERIFY_CONTAINS(errorOf([&] {
                            Execution execution(planModel(
                                builder.build(),
                                {.runtime = {.name = Runtime::Ideal}, .training = {.mode = Mode::Training}}));
                            const std::array<std::int32_t, 2> shape{1, 1};
                            execution.setInput(1, std::as_bytes(std::span(shape)));
                            execution.train();
                        }),
                        "(CONCATENATION): only float32 operators of fixed shape");
    }

    void readsSamplesFromATable() {
        const Samples samples =
            parseSampleTable("Points of May\r\nx;y;note\r\n1,5;-2;\r\n\r\n0,25;4;checked\r\n", "points.csv");
        QCOMPARE(samples.array.shape, (Shape{2, 2}));
        QCOMPARE(storedValues(samples.array.type, samples.array.data),
                 (std::vector<double>{1.5, -2, 0.25, 4}));
    }
};

const Suite<TrainerTest> trainerTest;

}  // namespace arenascope::testing

#include "trainer_test.moc"
