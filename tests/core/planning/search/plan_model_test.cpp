#include "core/planning/search/plan_model.h"

#include <QRegularExpression>

#include "core/planning/search/collision_advice.h"
#include "tests/support/random_graph.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class PlanModelTest : public QObject {
    Q_OBJECT

    static Shape inputShapeIn(const PlanOptions& options) {
        const ModelPtr shaped = planModel(randomGraph(1), options)->schedule.model;
        return shaped->graphs[mainGraph].tensors[shaped->graphs[mainGraph].inputs.front()].shape;
    }

    static QString refusalOf(const PlanOptions& options) {
        return errorOf([&] { planModel(randomGraph(1), options); });
    }

private slots:
    void takesTheRuntimeFromTheFormatAndThePlannerFromTheRuntime() {
        const PlanOptions circle = planModel(randomGraph(1), {})->schedule.options;
        QVERIFY(circle.runtime.name == Runtime::Onert && circle.runtime.planner == Planner::Wic);
        const ModelPtr tflite = randomGraph(1, 12, ModelFormat::Tflite);
        const PlanOptions micro = planModel(tflite, {})->schedule.options;
        QVERIFY(micro.runtime.name == Runtime::Tflm && micro.runtime.planner == Planner::Greedy);
        QVERIFY(planModel(tflite, {.runtime = {.overlap = true}})->schedule.options.runtime.planner ==
                Planner::Optimal);
    }

    void givesTheRuntimeTheShapesOfOnePass() {
        QCOMPARE(inputShapeIn({.shapes = {.batch = 6}}).front(), 6);
        QCOMPARE(inputShapeIn({.shapes = {.batch = 6},
                               .runtime = {.name = Runtime::OnertMicro},
                               .training = {.mode = Mode::Training}})
                     .front(),
                 1);
        QCOMPARE(inputShapeIn({.shapes = {.batch = 6},
                               .runtime = {.name = Runtime::Ideal},
                               .training = {.mode = Mode::Training, .microBatch = 2}})
                     .front(),
                 2);
        Shape shape = inputShapeIn({});
        shape.front() = 3;
        QCOMPARE(inputShapeIn({.shapes = {.inputs = {{"0", shape}}}}), shape);
    }

    void refusesWhatCannotBeHonouredAndSaysWhatToUse() {
        VERIFY_CONTAINS(refusalOf({.runtime = {.name = Runtime::Tflm}, .training = {.mode = Mode::Training}}),
                        "tflm cannot train");
        VERIFY_CONTAINS(refusalOf({.runtime = {.name = Runtime::Tflm, .keepInput = true}}),
                        "optimize --keep-input");
        VERIFY_CONTAINS(refusalOf({.training = {.mode = Mode::Training, .recompute = true}}),
                        "--runtime ideal");
        VERIFY_CONTAINS(refusalOf({.training = {.trainLayers = 2}}), "add --mode training");
        VERIFY_CONTAINS(refusalOf({.shapes = {.batch = 5},
                                   .runtime = {.name = Runtime::Ideal},
                                   .training = {.mode = Mode::Training, .microBatch = 2}}),
                        "does not divide");
        VERIFY_CONTAINS(refusalOf({.shapes = {.inputs = {{"picture", {1}}}}}), "its inputs are: 0");
        VERIFY_CONTAINS(refusalOf({.runtime = {.alignment = 24_B}}), "power of two");
    }

    void namesAPlannerThatReallyAvoidsACollision() {
        for (std::uint32_t seed = 0; seed < 200; ++seed) {
            const ModelPtr model = randomGraph(seed, 14);
            PlanOptions options{.training = {.mode = Mode::Training, .trainLayers = 3 + seed % 8}};
            const PlanPtr plan = planModel(model, options);
            if (!hasMemoryFault(*plan)) {
                continue;
            }
            const auto advice = QRegularExpression(R"(Avoid it with --planner (\S+))")
                                    .match(QString::fromStdString(plan->findings.front().message));
            QVERIFY2(advice.hasMatch(), plan->findings.front().message.c_str());
            options.runtime.planner = parseName<Planner>(advice.captured(1).toStdString(), "planner");
            QVERIFY(!planModel(model, options)->hasErrors());
            return;
        }
        QFAIL("no graph made onert collide");
    }
};

const Suite<PlanModelTest> planModelTest;

}  // namespace arenascope::testing

#include "plan_model_test.moc"
