#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>
#include <QSpinBox>

#include "app/views/graph/graph_view.h"
#include "app/views/timeline/lifetime_view.h"
#include "app/views/timeline/track_bars.h"
#include "app/views/values/value_grid.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/gated_model.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class LearningJourneysTest : public QObject {
    Q_OBJECT

    static void addScreens() {
        QTest::addColumn<QSize>("screen");
        QTest::addColumn<bool>("dark");
        for (const QSize screen : {QSize(1366, 768), QSize(1920, 1080)}) {
            for (const bool dark : {false, true}) {
                QTest::addRow("%d %s", screen.width(), dark ? "dark" : "light") << screen << dark;
            }
        }
    }

    static void sitDown(WindowDriver& user) {
        QFETCH(const QSize, screen);
        QFETCH(const bool, dark);
        applyTheme(dark ? darkTheme() : lightTheme());
        user.window.resize(screen);
        user.window.settle();
    }

    static BufferId labelled(WindowDriver& user, std::string_view label) {
        const BufferId buffer = user.document().bufferNamed(label);
        require(buffer.valid(), "no buffer is labelled {}", label);
        return buffer;
    }

    static TrackRow rowNamed(WindowDriver& user, std::string_view name) {
        for (const TrackRow& row : user.timeline().tracks().rows) {
            if (row.track.valid() && user.document().scene()->tracks[row.track].part.name == name) {
                return row;
            }
        }
        fail("no row is named {}", name);
    }

    static void click(QWidget& view, QPointF point) {
        QTest::mouseClick(&view, Qt::LeftButton, {}, point.toPoint());
    }

    static PlanOptions training() { return {.shapes = {.batch = 4}, .training = {.mode = Mode::Training}}; }

private slots:
    void findsWhyTheFirstActivationLivesUntilTheLastBackwardStep_data() { addScreens(); }
    void findsWhyTheFirstActivationLivesUntilTheLastBackwardStep() {
        WindowDriver user("shapes.circle");
        sitDown(user);
        user.choose("Mode", "training");
        double changing = 0;
        for (const TrackRow& row : user.timeline().tracks().rows) {
            changing += row.kind == TrackRow::Open ? row.visible.height() : 0;
        }
        QVERIFY2(changing >= 300, qPrintable(QString::number(changing)));

        user.clickBuffer(labelled(user, "conv1"));
        VERIFY_CONTAINS(user.shownText(),
                        "A fused ReLU passes a gradient only where its output was above 0.");
        user.clickButton("Kept for ∂conv1");
        QCOMPARE(user.selection().step(), StepIndex(17));
        VERIFY_CONTAINS(user.shownText(), QString("uses 1 → 0"));

        auto& graph = user.find<GraphView>("Training graph");
        QVERIFY(graph.isVisible() && user.timeline().isVisible());
        const GraphScene& scene = *graph.scene();
        const auto kept = std::ranges::find_if(scene.edges, [&](const GraphScene::Edge& edge) {
            return scene.nodes[edge.from].title == "pool1" && scene.nodes[edge.to].title == "∂conv2";
        });
        QVERIFY(kept != scene.edges.end() && scene.isAlive(*kept, StepIndex(13)) &&
                !scene.isAlive(*kept, StepIndex(17)));
        click(graph, graph.transform().map(kept->path.pointAtPercent(0.5)));
        QCOMPARE(user.selection().buffer(), labelled(user, "pool1"));
    }

    void findsACollisionAndItsCause_data() { addScreens(); }
    void findsACollisionAndItsCause() {
        WindowDriver user;
        sitDown(user);
        user.openContent("gated.circle", gatedModelFile(), {.training = {.mode = Mode::Training}});
        user.choose("Train", "last 3");
        click(user.timeline(), {40, rowNamed(user, "activations").box.top() + 8});
        QCOMPARE(rowNamed(user, "activations").kind, TrackRow::Folded);

        user.clickButton("Show why");
        QCOMPARE(rowNamed(user, "activations").kind, TrackRow::Open);
        VERIFY_CONTAINS(user.shownText(), "one overwrites the other");
        const Region victim = user.document().scene()->regionOf(user.selection().buffer()).value();
        QVERIFY(user.timeline().viewport().meets(victim) &&
                user.timeline().scale().rectOf(victim).height() >= 8);

        // The cause: the victim is planned after the step that overwrites it, and runs before.
        QVERIFY(!user.timeline().tracks().axis.orders.isEmpty());
        const std::vector<BufferId> both = user.plan().findings.front().buffers;
        const std::vector<LedgerEntry>& ledger = *user.document().scene()->ledger;
        const auto at = [&](LedgerEntry::Kind kind, BufferId buffer) {
            return std::ranges::find_if(ledger, [&](const LedgerEntry& entry) {
                return entry.kind == kind && entry.buffer == buffer;
            });
        };
        QVERIFY(at(LedgerEntry::Release, both[1]) < at(LedgerEntry::Claim, both[0]));
    }

    void pausesInTheThirdBatchAndReadsAGradient_data() { addScreens(); }
    void pausesInTheThirdBatchAndReadsAGradient() {
        WindowDriver user("shapes.circle", training());
        sitDown(user);
        user.press(Qt::Key_N);
        user.press(Qt::Key_N);
        VERIFY_CONTAINS(user.shownText(), "batch 3 of shapes_x.npy, with the weights after 2 training steps");
        const BufferId gradient = labelled(user, "∇conv2.weights");
        user.clickBuffer(gradient);
        user.press(Qt::Key_V);
        user.press(Qt::Key_B, Qt::ShiftModifier);
        user.press(Qt::Key_End);
        QCOMPARE(user.selection().step(), StepIndex(14));

        Execution alone = setUpTraining(user.document().plan(), user.document().runner().setup().choices);
        trainOn(alone, loadDataSet(alone, dataBeside(user.document().path())), {.steps = 3},
                [](const TrainingProgress&) {});
        const ConstData shown = user.document().runner().execution()->valueOf(gradient).data;
        const double norm = normOf(user.document().runner().execution()->valueOf(gradient));
        QVERIFY(norm > 0 && !shown.empty());
        VERIFY_CONTAINS(user.shownText(), "norm " + valueText(norm));
        user.press(Qt::Key_N);
        QVERIFY(user.document().runner().setup().weights->weights.front().values ==
                checkpointOf(alone, 0).weights.front().values);
    }

    void aTrainingPausesAtABreakpointAndGoesOnToTheSameWeights() {
        const auto weightsAfter = [](const QString& limit) {
            WindowDriver user("shapes.circle", training());
            user.clickTab("Loss");
            user.find<QLineEdit>("Epochs").setText("1");
            auto& field = user.find<QLineEdit>("Break on a gradient norm above");
            const auto setLimit = [&](const QString& text) {
                field.setText(text);
                QTest::keyClick(&field, Qt::Key_Return);
            };
            setLimit(limit);
            user.clickButton("Start or stop training");
            const std::int64_t trained = user.document().runner().setup().weights->steps;
            if (!limit.isEmpty()) {
                require(user.plan().schedule.steps[user.selection().step()].phase == Phase::Backward &&
                            user.document().runner().execution() != nullptr,
                        "it has not paused in a backward step");
                setLimit({});
                user.clickButton("Go on");
            }
            return std::pair(trained, user.document().runner().setup().weights);
        };
        const auto [steps, plain] = weightsAfter({});
        const auto [beforePause, paused] = weightsAfter("1e-9");
        QVERIFY(beforePause == 0 && steps > 2);
        QCOMPARE(paused->steps, steps);
        QVERIFY(paused->weights.front().values == plain->weights.front().values);
    }

    void choosesTheBatchToStepThrough() {
        WindowDriver user("shapes.circle", training());
        user.find<QSpinBox>("Batch to step through").setValue(5);
        user.press(Qt::Key_Right);
        const ConstData input = user.document()
                                    .runner()
                                    .execution()
                                    ->valueOf(user.plan().schedule.steps[StepIndex(0)].bufferAt(Port::Input))
                                    .data;
        const Samples samples = loadSamples(sourcePath("sample_models/shapes_x.npy"));
        const std::vector<double> all = storedValues(samples.array.type, samples.array.data);
        const std::span<const float> values = viewAs<float>(input);
        QVERIFY(std::ranges::equal(values, std::span(all).subspan(4 * values.size(), values.size())));
    }

    void tracksFoldResizePinAndScroll() {
        WindowDriver user("shapes.circle", training());
        TimelineView& view = user.timeline();
        const TrackRow backprop = rowNamed(user, "backprop");
        user.drag({60, qRound(backprop.box.bottom())}, {60, qRound(backprop.box.bottom()) + 50});
        QCOMPARE(rowNamed(user, "backprop").box.height(), backprop.box.height() + 50);
        user.wheel(view, {40, 200}, -10);
        click(view, pinBoxOf(rowNamed(user, "gradient")).center());
        QCOMPARE(rowNamed(user, "gradient").box.top(), view.tracks().axis.plot.top());

        user.wheel(view, {40, 200}, -10);
        click(view, {40, view.tracks().rows.back().box.center().y()});
        QVERIFY(view.tracks().overflow > 0 && rowNamed(user, "work-space").visible.isEmpty());
        user.wheel(view, {40, 200}, -10);
        QVERIFY(!rowNamed(user, "work-space").visible.isEmpty());
        QCOMPARE(rowNamed(user, "gradient").box.top(), view.tracks().axis.plot.top());

        QTest::keyClick(&view, Qt::Key_BracketLeft);
        QTest::keyClick(&view, Qt::Key_X);
        user.choose("Planner", "bump");
        QCOMPARE(rowNamed(user, "backprop").kind, TrackRow::Folded);
    }

    void replayStartsWithTheLedger() {
        WindowDriver user("chain.circle");
        user.clickTab("Replay");
        auto* box = user.window.currentTab()->findChild<QCheckBox*>();
        QTest::keyClick(box, Qt::Key_Space);
        auto& lifetimes = user.find<LifetimeView>("Arising lifetimes");
        const QImage empty = lifetimes.grab().toImage();
        user.clickButton("Next entry");
        VERIFY_CONTAINS(user.shownText(), "+ claim");
        QVERIFY(lifetimes.isVisible() && lifetimes.grab().toImage() != empty);
        for (std::size_t entry = 1; entry < user.document().scene()->ledger->size(); ++entry) {
            user.clickButton("Next entry");
        }
        user.clickButton("Place next");
        VERIFY_CONTAINS(user.shownText(), "goes to offset");
    }

    void searchesTheDevices() {
        WindowDriver user("int8.tflite");
        auto& devices = user.find<QComboBox>("Device");
        devices.setFocus();
        user.window.settle();
        user.type("f401");
        QAbstractItemView* found = devices.completer()->popup();
        QTest::keyClick(found, Qt::Key_Down);
        QTest::keyClick(found, Qt::Key_Return);
        user.window.settle();
        QCOMPARE(user.document().options().device.board, "nucleo-f401re");
    }

    void savesARemedyWithAButtonOrTheUsualKey() {
        WindowDriver user("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        user.enterBudget("34K");
        user.clickButton("Apply");
        user.withFileAnswer(user.scratchFile("a.tflite"), [&] { user.clickButton("Save the model"); });
        user.withFileAnswer(user.scratchFile("b.tflite"),
                            [&] { user.press(Qt::Key_S, Qt::ControlModifier); });
        QVERIFY(readFile(user.scratchFile("a.tflite")) == asText(user.document().model()->file.bytes));
        QVERIFY(readFile(user.scratchFile("b.tflite")) == readFile(user.scratchFile("a.tflite")));
    }

    void aPlannerTakesOverFromTheHand() {
        WindowDriver user("chain.circle", {.runtime = {.name = Runtime::Tflm}});
        user.document().moveBuffer(BufferId(0), Bytes(1 << 16));
        user.window.settle();
        const auto& planner = user.find<QComboBox>("Planner");
        QVERIFY(planner.width() > planner.fontMetrics().horizontalAdvance("by hand") + 20);
        VERIFY_CONTAINS(user.shownText(), "placed by hand");
        user.choose("Planner", "greedy");
        QVERIFY(!user.shownText().contains("placed by hand"));
    }
};

const Suite<LearningJourneysTest> learningJourneysTest;

}  // namespace arenascope::testing

#include "learning_journeys_test.moc"
