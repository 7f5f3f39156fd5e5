#include <QtWidgets>

#include "app/window/compare_pane.h"
#include "app/window/graph_pane.h"
#include "core/planning/search/plan_model.h"
#include "tests/app/learner.h"
#include "tests/support/random_graph.h"

namespace arenascope::testing {

class PanesTest : public QObject {
    Q_OBJECT

private slots:
    void theGraphSharesSelectionAndStep() {
        Learner user;
        user.open("sample_models/residual.circle", {.runtime = Runtime::Tflm}, "graph");
        auto* view = static_cast<GraphView*>(user.widget("Model graph"));
        const auto scene = view->scene();
        QVERIFY(scene != nullptr);
        QCOMPARE(scene->nodes.size(), 11U + 2);
        QCOMPARE(scene->edges.size(), 14U);
        const auto lit = [&](const GraphScene::Edge& edge) { return scene->isAlive(edge, StepIndex(2)); };
        QCOMPARE(std::ranges::count_if(scene->edges, lit), 4);  // t3 has two readers.

        QTest::keyClick(view, Qt::Key_F);
        const GraphScene::Edge& skip = *std::ranges::max_element(scene->edges, {}, [](const auto& edge) { return edge.path.length(); });
        QTest::mouseClick(view, Qt::LeftButton, {}, view->transform().map(skip.path.pointAtPercent(0.5)).toPoint());
        QCOMPARE(user.document().selection().buffer(), skip.buffer);
        QTest::mouseDClick(view, Qt::LeftButton, {}, view->transform().map(scene->nodeOf(StepIndex(4))->box.center()).toPoint());
        QCOMPARE(user.document().selection().step(), StepIndex(4));
    }

    void aStoppedLayoutEndsGraphviz() {
        GraphScene scene(planModel(randomGraph(1, 1900), {.runtime = Runtime::Tflm}));
        std::stop_source stop;
        stop.request_stop();
        VERIFY_CONTAINS(errorOf([&] { layOutGraph(scene, {}, stop.get_token()); }), "could not lay out");
    }

    void aListOfBuffersHasNoGraph() {
        Learner user;
        user.open("resources/lessons/gaps.csv", {}, "graph");
        VERIFY_CONTAINS(user.widget("Graph")->findChild<QLabel*>()->text(), "no operators");
        QCOMPARE(user.window.error(), "");
    }

    void comparesOnOneScale() {
        Learner user;
        user.open("sample_models/branching.circle", {.runtime = Runtime::Tflm}, "compare");
        VERIFY_CONTAINS(user.text("Growth"), "more");
        auto* base = qobject_cast<TimelineView*>(user.widget("Timeline of the base"));
        auto* open = qobject_cast<TimelineView*>(user.widget("Timeline of the open plan"));
        QTest::keyClick(base, Qt::Key_W);
        QVERIFY(base->viewport() != base->bounds());
        QVERIFY(base->viewport() == open->viewport());

        QTest::keyClick(base, Qt::Key_F);
        const BufferId widest = user.document().bufferNamed("t6");
        QTest::mouseClick(base, Qt::LeftButton, {}, base->scale().rectOf(*base->scene()->regionOf(widest)).center().toPoint());
        QCOMPARE(user.document().selection().buffer(), widest);
    }

    void aKeptPlanShowsWhatAnOptionDoes() {
        Learner user;
        user.open("sample_models/chain.circle", {.runtime = Runtime::Ideal}, "compare");
        user.press("Keep this plan");
        QCOMPARE(user.text("Growth"), "Both need the same");
        user.setOptions({.runtime = Runtime::Ideal, .batch = 2});
        QCOMPARE(user.text("Growth"), "The open plan needs 24.8 KiB more");
        auto* differences = qobject_cast<TableView*>(user.widget("Differences"));
        differences->selectRow(0);
        QCOMPARE(user.document().selection().buffer(), user.document().bufferNamed("t3"));
    }

    void replaysThePlannerMoveByMove() {
        Learner user;
        user.open("resources/lessons/gaps.csv", {.planner = Planner::FirstFit}, "replay");
        for (int move = 0; move < 3; ++move) {
            user.press("Place next");
        }
        VERIFY_CONTAINS(user.text("The planner's reason"), "C (4.0 KiB) goes to offset 4.0 KiB");
        VERIFY_CONTAINS(user.text("The planner's reason"), "It ran into B");
        PlanOptions options = user.document().options();
        options.planner = Planner::Greedy;
        user.setOptions(options);
        user.press("Place next");
        VERIFY_CONTAINS(user.text("The planner's reason"), "C (4.0 KiB) goes to offset 0 B");
    }
};

const Suite<PanesTest> panesTest;

}  // namespace arenascope::testing

#include "panes_test.moc"
