#include "core/formats/checkpoint.h"

#include "core/formats/packed_numbers.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/dense_models.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CheckpointTest : public QObject {
    Q_OBJECT

    /// Where the first moments, the second moments and the footer start; the entries of a table.
    using Header = std::array<std::uint32_t, 4>;

    ModelPtr model_;

    [[nodiscard]] PlanPtr planOf(Runtime runtime, Optimizer optimizer) const {
        return planModel(model_,
                         {.runtime = {.name = runtime},
                          .training = {.mode = Mode::Training, .trainLayers = 1, .optimizer = optimizer}});
    }

    static Checkpoint lastLayer(Optimizer optimizer) {
        Checkpoint checkpoint{{{TensorIndex(4), {1, 2, 3, 4, 5, 6}}, {TensorIndex(5), {7}}}, 42};
        for (Checkpoint::Weights& weights : checkpoint.weights) {
            if (optimizer == Optimizer::Adam) {
                weights.firstMoment.assign(weights.values.size(), 0.5F);
                weights.secondMoment.assign(weights.values.size(), 0.25F);
            }
        }
        return checkpoint;
    }

    [[nodiscard]] Header headerOf(Runtime runtime, Optimizer optimizer) const {
        const std::string file = checkpointBytes(planOf(runtime, optimizer)->schedule, lastLayer(optimizer));
        return packedNumber<Header>(asData(file), 4, "the header");
    }

private slots:
    void initTestCase() { model_ = denseChain({1, 6, 1}); }

    void anyRuntimeResumesEitherLayout() {
        for (const Optimizer optimizer : {Optimizer::Sgd, Optimizer::Adam}) {
            for (const Runtime writer : {Runtime::Onert, Runtime::OnertMicro}) {
                const std::string file =
                    checkpointBytes(planOf(writer, optimizer)->schedule, lastLayer(optimizer));
                for (const Runtime reader : {Runtime::Onert, Runtime::OnertMicro, Runtime::Ideal}) {
                    QVERIFY(parseCheckpoint(planOf(reader, optimizer)->schedule, asData(file)) ==
                            lastLayer(optimizer));
                }
            }
        }
    }

    void writesOnertsLayout() {
        // All four constants, of 76 bytes; only the last layer's 28 have moments.
        QCOMPARE(headerOf(Runtime::Onert, Optimizer::Sgd), (Header{112, 0, 112, 4}));
        QCOMPARE(headerOf(Runtime::Onert, Optimizer::Adam), (Header{112, 156, 200, 4}));
    }

    void writesOnertMicrosLayout() {
        // An offset for each of the seven tensors, and the last layer's 28 bytes.
        QCOMPARE(headerOf(Runtime::OnertMicro, Optimizer::Sgd), (Header{0, 0, 76, 7}));
        QCOMPARE(headerOf(Runtime::OnertMicro, Optimizer::Adam), (Header{76, 132, 188, 7}));
    }

    void startsMomentsThatTheFileLacksAtZero() {
        const std::string file =
            checkpointBytes(planOf(Runtime::Onert, Optimizer::Sgd)->schedule, lastLayer(Optimizer::Sgd));
        const Checkpoint read =
            parseCheckpoint(planOf(Runtime::Onert, Optimizer::Adam)->schedule, asData(file));
        QCOMPARE(read.weights.at(0).secondMoment, std::vector<float>(6));
    }

    void refusesAnotherModelsFile() {
        const std::string file =
            checkpointBytes(planOf(Runtime::OnertMicro, Optimizer::Sgd)->schedule, lastLayer(Optimizer::Sgd));
        for (const ModelPtr& other : {denseChain({1, 5, 1}), denseChain({1, 6})}) {
            const PlanPtr plan = planModel(
                other, {.runtime = {.name = Runtime::OnertMicro}, .training = {.mode = Mode::Training}});
            VERIFY_CONTAINS(errorOf([&] { parseCheckpoint(plan->schedule, asData(file)); }),
                            "another model's");
        }
    }

    void refusesToDropWhatWasTrained() {
        const std::string file =
            checkpointBytes(planOf(Runtime::Onert, Optimizer::Sgd)->schedule, lastLayer(Optimizer::Sgd));
        const PlanPtr plan = planModel(
            model_,
            {.training = {.mode = Mode::Training, .trainableOps = {{OperatorIndex(0), TrainedPart::All}}}});
        VERIFY_CONTAINS(errorOf([&] { parseCheckpoint(plan->schedule, asData(file)); }),
                        "tensor 4, which this run does not train");
    }

    void refusesACutFileAndBadOffsets() {
        for (const Runtime runtime : {Runtime::Onert, Runtime::OnertMicro}) {
            const PlanPtr plan = planOf(runtime, Optimizer::Adam);
            const std::string file = checkpointBytes(plan->schedule, lastLayer(Optimizer::Adam));
            for (std::size_t length = 0; length < file.size(); ++length) {
                QVERIFY(
                    !errorOf([&] { parseCheckpoint(plan->schedule, asData(file).first(length)); }).isEmpty());
            }
            for (std::size_t position = 4; position < 36; ++position) {
                std::string damaged = file;
                damaged[position] = '\xff';
                QVERIFY(!errorOf([&] { parseCheckpoint(plan->schedule, asData(damaged)); }).isEmpty());
            }
        }
    }
};

const Suite<CheckpointTest> checkpointTest;

}  // namespace arenascope::testing

#include "checkpoint_test.moc"
