#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>
#include <thread>

#include "arenascope/execution.h"
#include "core/model_file/building/model_builder.h"
#include "tests/support/gated_model.h"
#include "tests/support/test_main.h"
#include "tests/support/training_entry.h"

namespace arenascope::testing {

class ExecutionApiTest : public QObject {
    Q_OBJECT

    using Floats = std::vector<float>;

    /// y = x0 + 2 x1, for each row. The signature "negate" enters another graph.
    static api::Model weightedSum(bool withSignature = false) {
        ModelBuilder builder;
        builder.output(
            builder.apply(OpCode::FULLY_CONNECTED, {builder.input({1, 2}), builder.floats({1, 2}, {1, 2})}));
        if (withSignature) {
            builder.addSignature({"negate", builder.addGraph()});
            builder.output(builder.apply(OpCode::NEG, {builder.input({1})}));
        }
        return {asData(builder.serialize()), "sum.circle"};
    }

    static api::Execution executionOf(const Floats& input, api::PlanSettings settings = {}) {
        settings.runtime = "ideal";
        api::Execution execution(api::Plan(weightedSum(!settings.signature.empty()), settings),
                                 {.check = true, .learningRate = 0.25F});
        execution.setInput(0, std::as_bytes(std::span(input)));
        return execution;
    }

    static Floats heldOutput(const api::Execution& execution) {
        const auto values = viewAs<float>(execution.outputBuffer(0));
        return {values.begin(), values.end()};
    }

    const Floats rows_{1, 2, 3, 4, 5, 6};

private slots:
    void optionsWinOverTheFields() {
        const Floats input(6, 1);
        api::Execution execution =
            executionOf(input, {.inputShapes = {{0, {2, 2}}},
                                .training = true,
                                .options = {{"shape", "0=3x2"}, {"mode", "inference"}}});
        QCOMPARE(execution.inputInfo(0).shape, (std::vector<std::int32_t>{3, 2}));
        VERIFY_CONTAINS(errorOf([&] { execution.setTarget({}); }), "for inference");
    }

    void describesTheModel() {
        api::Execution execution = executionOf(rows_);
        QCOMPARE(execution.primarySubgraph().operators.at(0).type, "FULLY_CONNECTED");
        QCOMPARE(std::pair(execution.inputCount(), execution.outputCount()), std::pair(1UL, 1UL));
        QCOMPARE(execution.inputInfo(0).bytes, 8);
        QCOMPARE(execution.outputInfo(0).type, "float32");
        QVERIFY(execution.plan().isExact() && execution.plan().requiredBytes() >= 12);
        VERIFY_CONTAINS(errorOf([&] { execution.outputInfo(1); }), "there is no output 1");
    }

    void checksLengthsAgainAfterAShapeChange() {
        api::Execution execution = executionOf(rows_);
        Floats output(3);
        execution.setOutput(0, std::as_writable_bytes(std::span(output).first(1)));
        execution.execute();
        QCOMPARE(output, (Floats{5, 0, 0}));
        const api::Context oneRow = execution.context();

        execution.changeInputShape(0, {3, 2});
        QCOMPARE(execution.outputInfo(0).shape, (Shape{3, 1}));
        VERIFY_CONTAINS(errorOf([&] { execution.execute(); }),
                        "output 0 needs 12 bytes, and its buffer has 4");
        execution.setOutput(0, std::as_writable_bytes(std::span(output)));
        execution.execute();
        QCOMPARE(output, (Floats{5, 11, 17}));
        execution.changeInputShape(0, {4, 2});
        execution.setOutput(0, {});
        VERIFY_CONTAINS(errorOf([&] { execution.execute(); }),
                        "input 0 needs 32 bytes, and its buffer has 24");

        execution.restoreContext(oneRow);
        execution.execute();
        QCOMPARE(heldOutput(execution), Floats{5});
    }

    void entersByASignature() {
        api::Execution execution = executionOf(rows_, {.signature = "negate"});
        execution.execute();
        QCOMPARE(heldOutput(execution), Floats{-1});
    }

    void runsOnOtherThreadsThatShareAPlan() {
        api::Execution first = executionOf(rows_);
        api::Execution second(first.plan());
        second.setInput(0, std::as_bytes(std::span(rows_).subspan(2)));
        for (int round = 0; round < 20; ++round) {
            first.startExecute();
            second.startExecute();
            VERIFY_CONTAINS(errorOf([&] { first.execute(); }), "call waitFinish first");
            while (!first.isFinished()) {
                std::this_thread::yield();
            }
            first.waitFinish();
            second.waitFinish();
            QCOMPARE(std::pair(heldOutput(first), heldOutput(second)), std::pair(Floats{5}, Floats{11}));
        }
        first.startExecute();  // Left running: the destructor must wait.
    }

    void carriesAnErrorBackFromTheThread() {
        api::Execution execution = executionOf(rows_);
        VERIFY_CONTAINS(errorOf([&] { execution.waitFinish(); }), "no run has been started");
        execution.setInput(0, {});
        execution.startExecute();
        VERIFY_CONTAINS(errorOf([&] { execution.waitFinish(); }), "input 0 needs 8 bytes");
        QVERIFY(!execution.isFinished());
    }

    void recordsWhatItIsAskedTo() {
        const QTemporaryDir folder;
        api::Execution execution = executionOf(rows_, {.batch = 3});
        execution.options() = {true, true, folder.filePath("trace.json").toStdString()};
        execution.execute();
        QCOMPARE(execution.stepTimes().at(0).label, "FULLY_CONNECTED");
        const api::TensorRange range = execution.tensorRanges().at(0);
        QCOMPARE(std::pair(range.minimum, range.maximum), std::pair(5.0, 17.0));
        const auto trace =
            QJsonDocument::fromJson(QByteArray::fromStdString(readFile(execution.options().traceFile)));
        QCOMPARE(trace["traceEvents"].toArray().size(), 1);
    }

    void evaluatesAndSavesWhatItTrained() {
        const QTemporaryDir folder;
        const Floats targets{4, 11, 17};
        api::Execution execution = executionOf(rows_, {.batch = 3, .training = true, .microBatch = 1});
        execution.execute();
        QCOMPARE(heldOutput(execution), (Floats{5, 11, 17}));
        VERIFY_CONTAINS(errorOf([&] { std::ignore = execution.loss(); }), "evaluation with a target");
        execution.setTarget(std::as_bytes(std::span(targets)));
        execution.execute();
        const float before = execution.loss(0);
        QCOMPARE(execution.stepsTrained(), 0);
        execution.train();
        QCOMPARE(execution.loss(0), before);
        QCOMPARE(heldOutput(execution), (Floats{5, 11, 17}));
        VERIFY_CONTAINS(errorOf([&] { std::ignore = execution.loss(1); }), "no output 1");

        execution.execute();
        QVERIFY(heldOutput(execution).at(0) < 5);
        const Path file = folder.filePath("trained.circle").toStdString();
        execution.saveModel(file);
        api::Execution reloaded(api::Plan(api::Model(file), {.runtime = "ideal", .batch = 3}));
        reloaded.setInput(0, std::as_bytes(std::span(rows_)));
        reloaded.execute();
        QCOMPARE(heldOutput(reloaded), heldOutput(execution));
    }

    void goesOnFromAStepNumberOrACheckpoint() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("checkpoint").toStdString();
        const Floats target{4};
        const auto adam = [&] {
            api::Execution execution = executionOf(rows_, {.training = true, .optimizer = "adam"});
            execution.setTarget(std::as_bytes(std::span(target)));
            return execution;
        };
        const auto outputOf = [](api::Execution& execution) {
            execution.execute();
            return heldOutput(execution);
        };
        api::Execution first = adam();
        api::Execution late = adam();
        first.train(0);
        late.train(9);
        QCOMPARE(late.stepsTrained(), 10);
        QVERIFY(outputOf(first) != outputOf(late));

        first.saveCheckpoint(file);
        late.loadCheckpoint(file);
        first.train();
        late.train();
        QCOMPARE(outputOf(late), outputOf(first));
    }

    void losesNoMomentsOfACheckpoint() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("checkpoint").toStdString();
        executionOf(rows_, {.training = true, .optimizer = "adam"}).saveCheckpoint(file);
        VERIFY_CONTAINS(errorOf([&] { executionOf(rows_, {.training = true}).loadCheckpoint(file); }),
                        "Adam's moments");
        api::Execution sgd = executionOf(rows_, {.training = true, .optimizer = "sgd"});
        sgd.loadCheckpoint(file);
        VERIFY_CONTAINS(errorOf([&] { sgd.saveCheckpoint(file); }), "would erase");
        VERIFY_NO(errorOf([&] { sgd.saveCheckpoint(folder.filePath("other").toStdString()); }));
    }

    void savesNoWeightsOfAPlanWithAMemoryError() {
        const QTemporaryDir folder;
        const Path file = folder.filePath("trained.circle").toStdString();
        api::Execution faulty(
            api::Plan({asData(gatedModelFile()), "gated.circle"}, {.training = true, .trainLayers = 2}));
        VERIFY_CONTAINS(errorOf<RunError>([&] { faulty.saveModel(file); }), "memory error");
        VERIFY_CONTAINS(errorOf<RunError>([&] { faulty.saveCheckpoint(file); }), "memory error");
        QVERIFY(!exists(file));
    }

    void takesTheMetadatasRateUnlessOneIsChosen() {
        ModelBuilder builder;
        builder.output(
            builder.apply(OpCode::FULLY_CONNECTED, {builder.input({1, 1}), builder.floats({1, 1}, {1})}));
        builder.addMetadata("CIRCLE_TRAINING", asData(adamTrainingEntry(0)));
        const api::Plan plan({asData(builder.serialize()), "m.circle"},
                             {.runtime = "ideal", .batch = 1, .training = true, .optimizer = "sgd"});
        const auto weightAfterAStep = [&](const api::ExecutionSettings& settings) {
            const Floats input{1};
            const Floats target{0.5F};
            api::Execution execution(plan, settings);
            execution.setInput(0, std::as_bytes(std::span(input)));
            execution.setTarget(std::as_bytes(std::span(target)));
            execution.train();
            execution.execute();
            return heldOutput(execution).at(0);
        };
        QCOMPARE(weightAfterAStep({}), 0.75F);
        QCOMPARE(weightAfterAStep({.learningRate = 0.001F}), 0.999F);
        VERIFY_CONTAINS(errorOf([&] { weightAfterAStep({.beta1 = 1}); }), "below 1");
    }

    void refusesAShapeThatTheBatchWouldUndo() {
        api::Execution execution = executionOf(rows_, {.batch = 3});
        execution.changeInputShape(0, {2, 2});
        VERIFY_CONTAINS(errorOf([&] { execution.execute(); }), "a batch of 3");
    }

    void trains() {
        const Floats target{4};
        api::Execution execution = executionOf(rows_, {.training = true});
        execution.setTarget(std::as_bytes(std::span(target)));
        execution.train();
        QCOMPARE(execution.loss(), 1.0F);
        Floats weights;
        execution.forEachTrainable([&](std::int32_t, std::span<const float> values) {
            weights.assign(values.begin(), values.end());
        });
        QCOMPARE(weights, (Floats{0.5F, 1}));

        api::Execution inference = executionOf(rows_);
        VERIFY_CONTAINS(errorOf([&] { inference.train(); }), "needs a training plan");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = inference.loss(); }), "needs a training plan");
        VERIFY_CONTAINS(errorOf([&] { inference.forEachTrainable({}); }), "needs a training plan");
    }
};

const Suite<ExecutionApiTest> executionApiTest;

}  // namespace arenascope::testing

#include "execution_api_test.moc"
