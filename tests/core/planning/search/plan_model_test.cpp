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
        QVERIFY(circle.runtime == Runtime::Onert && circle.planner == Planner::Wic);
        const ModelPtr tflite = randomGraph(1, 12, ModelFormat::Tflite);
        const PlanOptions micro = planModel(tflite, {})->schedule.options;
        QVERIFY(micro.runtime == Runtime::Tflm && micro.planner == Planner::Greedy);
        QVERIFY(planModel(tflite, {.overlap = true})->schedule.options.planner == Planner::Optimal);
    }

    void givesTheRuntimeTheShapesOfOnePass() {
        QCOMPARE(inputShapeIn({.batch = 6}).front(), 6);
        QCOMPARE(inputShapeIn({.runtime = Runtime::OnertMicro, .mode = Mode::Training, .batch = 6}).front(),
                 1);
        QCOMPARE(
            inputShapeIn({.runtime = Runtime::Ideal, .mode = Mode::Training, .batch = 6, .microBatch = 2})
                .front(),
            2);
        Shape shape = inputShapeIn({});
        shape.front() = 3;
        QCOMPARE(inputShapeIn({.shapes = {{"0", shape}}}), shape);
    }

    void refusesWhatCannotBeHonouredAndSaysWhatToUse() {
        VERIFY_CONTAINS(refusalOf({.runtime = Runtime::Tflm, .mode = Mode::Training}), "tflm cannot train");
        VERIFY_CONTAINS(refusalOf({.runtime = Runtime::Tflm, .keepInput = true}), "optimize --keep-input");
        VERIFY_CONTAINS(refusalOf({.mode = Mode::Training, .recompute = true}), "--runtime ideal");
        VERIFY_CONTAINS(refusalOf({.trainLayers = 2}), "add --mode training");
        VERIFY_CONTAINS(
            refusalOf({.runtime = Runtime::Ideal, .mode = Mode::Training, .batch = 5, .microBatch = 2}),
            "does not divide");
        VERIFY_CONTAINS(refusalOf({.shapes = {{"picture", {1}}}}), "its inputs are: 0");
        VERIFY_CONTAINS(refusalOf({.alignment = 24_B}), "power of two");
    }

    void namesAPlannerThatReallyAvoidsACollision() {
        for (std::uint32_t seed = 0; seed < 200; ++seed) {
            const ModelPtr model = randomGraph(seed, 14);
            PlanOptions options{.mode = Mode::Training, .trainLayers = 3 + seed % 8};
            const PlanPtr plan = planModel(model, options);
            if (!hasMemoryFault(*plan)) {
                continue;
            }
            const auto advice = QRegularExpression(R"(Avoid it with --planner (\S+))")
                                    .match(QString::fromStdString(plan->findings.front().message));
            QVERIFY2(advice.hasMatch(), plan->findings.front().message.c_str());
            options.planner = parseName<Planner>(advice.captured(1).toStdString(), "planner");
            QVERIFY(!planModel(model, options)->hasErrors());
            return;
        }
        QFAIL("no graph made onert collide");
    }
};

const Suite<PlanModelTest> planModelTest;

}  // namespace arenascope::testing

#include "plan_model_test.moc"
