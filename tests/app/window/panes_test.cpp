#include "app/panels/compare_pane.h"
#include "app/panels/graph_pane.h"
#include "app/views/graph/graph_painter.h"
#include "core/model_file/building/network.h"
#include "core/planning/search/plan_model.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/program.h"
#include "tests/support/random_graph.h"

namespace arenascope::testing {

class PanesTest : public QObject {
    Q_OBJECT

private slots:
    void theGraphSharesSelectionAndStep() {
        WindowDriver user("residual.circle", {.runtime = {.name = Runtime::Tflm}});
        user.clickTab("Graph");
        auto* view = &user.find<GraphView>("Model graph");
        const auto scene = view->scene();
        QVERIFY(scene != nullptr);
        QCOMPARE(scene->nodes.size(), 11U + 2);
        QCOMPARE(scene->edges.size(), 14U);
        const auto lit = [&](const GraphScene::Edge& edge) { return scene->isAlive(edge, StepIndex(2)); };
        QCOMPARE(std::ranges::count_if(scene->edges, lit), 4);  // t3 has two readers.

        QTest::keyClick(view, Qt::Key_F);
        const GraphScene::Edge& skip =
            *std::ranges::max_element(scene->edges, {}, [](const auto& edge) { return edge.path.length(); });
        QTest::mouseClick(view, Qt::LeftButton, {},
                          view->transform().map(skip.path.pointAtPercent(0.5)).toPoint());
        QCOMPARE(user.document().selection().buffer(), skip.buffer);
        QTest::mouseDClick(view, Qt::LeftButton, {},
                           view->transform().map(scene->nodeOf(StepIndex(4))->box.center()).toPoint());
        QCOMPARE(user.document().selection().step(), StepIndex(4));
    }

    void edgeLabelsKeepClearOfEachOther() {
        GraphScene scene(planModel(randomGraph(1, 60), {.runtime = {.name = Runtime::Tflm}}));
        layOutGraph(scene, {}, {});
        const std::vector<EdgeLabel> labels = placeEdgeLabels(scene, scene.bounds, scene.plan->peakStep);
        QVERIFY(labels.size() > scene.nodes.size() / 3);
        for (const EdgeLabel& label : labels) {
            const auto touches = [&](const auto& other) { return other.box.intersects(label.box); };
            QCOMPARE(std::ranges::count_if(labels, touches), 1);
            QVERIFY(std::ranges::none_of(scene.nodes, touches));
            for (const GraphScene::Edge& edge : scene.edges) {
                const QPainterPath line = QPainterPathStroker().createStroke(edge.path);
                QVERIFY(edge.buffer == label.edge->buffer ||
                        !line.intersects(label.box.adjusted(4, 4, -4, -4)));
            }
        }
    }

    void aLongGraphIsFoldedAndWrapped() {
        Network net(1);
        TensorIndex x = net.conv(net.input({1, 8, 8, 3}), 4, 1);
        for (int block = 0; block < 10; ++block) {
            x = net.add(x, net.conv(net.depthwise(x), 4, 1));
        }
        net.builder.output(net.globalMean(x));
        const PlanPtr plan = planModel(net.builder.build(), {.runtime = {.name = Runtime::Tflm}});
        const GraphScene folded(plan, true);
        QCOMPARE(folded.nodes.size(), 8U);  // Both ends, the first and last layer, one block, and the fold.
        QCOMPARE(folded.nodeOf(StepIndex(20))->title, "9× again");

        GraphScene whole(plan);
        layOutGraph(whole, {}, {});
        QVERIFY(whole.bounds.width() < 4 * whole.bounds.height());
        for (const GraphScene::Node& node : whole.nodes) {
            QCOMPARE(std::ranges::count_if(whole.nodes,
                                           [&](const auto& other) { return other.box.intersects(node.box); }),
                     1);
        }
    }

    void foldsBlocksWhoseChannelsGrow() {
        Network net(1);
        TensorIndex x = net.input({1, 8, 8, 3});
        for (int block = 1; block <= 6; ++block) {
            x = net.depthwise(net.conv(x, 4 * block, 1));
        }
        net.builder.output(x);
        const GraphScene folded(planModel(net.builder.build(), {.runtime = {.name = Runtime::Tflm}}), true);
        QCOMPARE(folded.nodeOf(StepIndex(9))->title, "5× again");
    }

    void aStoppedLayoutEndsGraphviz() {
        GraphScene scene(planModel(randomGraph(1, 1900), {.runtime = {.name = Runtime::Tflm}}));
        std::stop_source stop;
        stop.request_stop();
        VERIFY_CONTAINS(errorOf([&] { layOutGraph(scene, {}, stop.get_token()); }), "could not lay out");
    }

    void aListOfBuffersHasNoGraph() {
        WindowDriver user;
        user.open(sourcePath("resources/lessons/gaps.csv"), {});
        user.clickTab("Graph");
        VERIFY_CONTAINS(user.shownText(), "no operators");
        QCOMPARE(user.window.error(), "");
    }

    void comparesOnOneScale() {
        WindowDriver user("branching.circle", {.runtime = {.name = Runtime::Tflm}});
        user.clickTab("Compare");
        VERIFY_CONTAINS(user.find<QLabel>("Growth").text(), "more");
        auto* base = &user.find<TimelineView>("Timeline of the base");
        auto* open = &user.find<TimelineView>("Timeline of the open plan");
        QTest::keyClick(base, Qt::Key_W);
        QVERIFY(base->viewport() != base->bounds());
        QVERIFY(base->viewport() == open->viewport());

        QTest::keyClick(base, Qt::Key_F);
        const BufferId widest = user.document().bufferNamed("t6");
        QTest::mouseClick(base, Qt::LeftButton, {},
                          base->scale().rectOf(*base->scene()->regionOf(widest)).center().toPoint());
        QCOMPARE(user.document().selection().buffer(), widest);
    }

    void comparesOneArenaWithSeveralAtAnyHeight() {
        WindowDriver user("residual.circle", {.training = {.mode = Mode::Training}});
        user.clickTab("Compare");
        for (const int height : {720, 800, 960}) {
            user.window.resize(1280, height);
            user.window.settle();
            const PlotScale open = user.find<TimelineView>("Timeline of the open plan").scale();
            QCOMPARE(user.find<TimelineView>("Timeline of the base").scale().byteHeight(), open.byteHeight());
            QVERIFY(
                user.find<TimelineView>("Timeline of the open plan").tracks().rows.front().visible.height() >=
                40);
        }
    }

    void aKeptPlanShowsWhatAnOptionDoes() {
        WindowDriver user("chain.circle", {.runtime = {.name = Runtime::Ideal}});
        user.clickTab("Compare");
        user.clickButton("Keep this plan");
        QCOMPARE(user.find<QLabel>("Growth").text(), "Both need the same");
        user.choose("Batch", "2");
        QCOMPARE(user.find<QLabel>("Growth").text(), "The open plan needs 24.8 KiB more");
        auto* differences = &user.find<TableView>("Differences");
        differences->selectRow(0);
        QCOMPARE(user.document().selection().buffer(), user.document().bufferNamed("t3"));
        QVERIFY(differences->isVisible());
        user.clickTab("Arena");
        VERIFY_CONTAINS(errorOf([&] { user.window.workspace().revealView("differences"); }), "no view");
    }

    void replaysThePlannerMoveByMove() {
        WindowDriver user;
        user.open(sourcePath("resources/lessons/gaps.csv"), {.runtime = {.planner = Planner::FirstFit}});
        user.clickTab("Replay");
        for (int move = 0; move < 3; ++move) {
            user.clickButton("Place next");
        }
        VERIFY_CONTAINS(user.find<QLabel>("The planner's reason").text(),
                        "C (4.0 KiB) goes to offset 5.0 KiB");
        VERIFY_CONTAINS(user.find<QLabel>("The planner's reason").text(), "It ran into B");
        user.choose("Planner", "greedy");
        user.clickButton("Place next");
        VERIFY_CONTAINS(user.find<QLabel>("The planner's reason").text(), "C (4.0 KiB) goes to offset 0 B");
    }
};

const Suite<PanesTest> panesTest;

}  // namespace arenascope::testing

#include "panes_test.moc"
