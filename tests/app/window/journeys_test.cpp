#include "app/document/wording.h"
#include "app/views/charts/loss_chart.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/model_reader.h"
#include "core/planning/analysis/explain.h"
#include "core/planning/budget/verdict.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/gated_model.h"
#include "tests/support/program.h"

namespace arenascope::testing {

/// What a new user comes to do, from the first click to the last.
class JourneysTest : public QObject {
    Q_OBJECT

    static TensorIndex weigh(ModelBuilder& builder, OpCode code, TensorIndex input, Shape weights) {
        weights.push_back(builder[input].shape.back());
        const auto filled = [&](const Shape& shape) {
            return builder.floats(shape, std::vector(static_cast<std::size_t>(elementCount(shape)), 0.01F));
        };
        return builder.apply(code, {input, filled(weights), filled({weights.front()})}, {.present = true});
    }

    /// As in DenseNet, each layer's result is joined to all that came before.
    static std::string denseBlock() {
        ModelBuilder builder;
        TensorIndex all = builder.input({1, 16, 16, 8});
        for (int layer = 0; layer < 6; ++layer) {
            all = builder.apply(OpCode::CONCATENATION, {all, weigh(builder, OpCode::CONV_2D, all, {8, 3, 3})},
                                {.present = true, .axis = 3});
        }
        builder.output(weigh(builder, OpCode::CONV_2D, all, {4, 1, 1}));
        return builder.serialize();
    }

    /// onert plans these branches in one order and runs them in another, as it does with ResNet's shortcuts.
private slots:
    void findsWhyADenseBlockPeaksWhereItDoes() {
        WindowDriver user;
        user.openContent("dense.circle", denseBlock());
        const StepIndex peak = user.plan().peakStep;
        QCOMPARE(user.plan().schedule.steps[peak].type, "CONCATENATION");
        VERIFY_CONTAINS(user.shownText(), QString("WHAT FILLS THE PEAK (STEP %1)").arg(peak.value));

        user.clickButton("Go there");
        QCOMPARE(user.selection().step(), peak);
        QCOMPARE(user.selection().buffer(), user.plan().schedule.steps[peak].bufferAt(Port::Output));
        QCOMPARE(user.selection().related().size(), 3);
        VERIFY_CONTAINS(user.shownText(), QString("step %1 · 1 use left").arg(peak.value));
    }

    void makesAModelFitAndExportsTheReport() {
        WindowDriver user("int8.tflite");
        const Bytes before = user.plan().requiredBytes;
        user.enterBudget(QString::number(before.value - 64));
        VERIFY_CONTAINS(user.find<QLabel>("Verdict").text(), "64 B over budget");

        user.clickButton("Show ways to fit");
        user.press(Qt::Key_Right);
        QCOMPARE(user.selection().step(), StepIndex(0));
        user.clickButton("Apply");
        QCOMPARE(user.plan().verdict->fit, Fit::Fits);
        VERIFY_CONTAINS(user.find<QLabel>("Verdict").text(), "fits");

        const Path report = user.scratchFile("report.html");
        user.withFileAnswer(report, [&] { user.press(Qt::Key_E, Qt::ControlModifier); });
        VERIFY_CONTAINS(QString::fromStdString(readFile(report)),
                        QString::fromStdString(user.plan().verdict->summary));

        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.plan().requiredBytes, before);
    }

    void findsTheCollisionInOnertsTraining() {
        WindowDriver user;
        user.openContent("gated.circle", gatedModelFile());
        user.choose("Mode", "training");
        user.choose("Train", "last 2");
        QVERIFY(!user.document().scene()->collisions.empty());
        VERIFY_CONTAINS(user.find<QLabel>("Verdict").text(), "not safe");

        user.clickButton("Show why");
        const Finding finding = user.plan().findings.front();
        QCOMPARE(user.selection().related(), finding.buffers);
        VERIFY_CONTAINS(user.shownText(), adviceText(finding.message));

        user.timeline().setFocus();
        user.press(Qt::Key_Home);
        user.press(Qt::Key_End);
        QVERIFY(!user.document().runner().execution()->faults().empty());

        user.choose("Planner", "bump");
        QVERIFY(user.document().scene()->collisions.empty());
    }

    void trainsTheSampleFromTheWelcomePage() {
        WindowDriver user;
        user.clickButton("Training");
        user.clickTab("Loss");
        VERIFY_CONTAINS(user.shownText(), "shapes_x.npy, shapes_y.npy");
        user.find<QLineEdit>("Epochs").setText("3");
        QTest::mouseClick(&user.find<QPushButton>("Start or stop training"), Qt::LeftButton);
        user.window.settle();
        const std::vector<float>& losses = user.find<LossChart>("Loss curve").losses();
        QVERIFY(losses.size() > 20);
        QVERIFY(std::reduce(losses.end() - 10, losses.end()) <
                0.8F * std::reduce(losses.begin(), losses.begin() + 10));

        const Path trained = user.scratchFile("trained.circle");
        user.withFileAnswer(trained, [&] { user.clickButton("Save trained model"); });
        QCOMPARE(loadModel(trained)->constantBytes(), user.document().model()->constantBytes());
        QVERIFY(readFile(trained) != readFile(sourcePath("sample_models/shapes.circle")));
    }

    void breaksAPlanByHandAndMendsIt() {
        WindowDriver user("residual.circle", {.runtime = {.planner = Planner::Bump}});
        const Step step = user.plan().schedule.steps[StepIndex(2)];
        const BufferId moved = step.bufferAt(Port::Output);
        const BufferId victim = user.plan().schedule.steps[StepIndex(0)].bufferAt(Port::Output);
        QVERIFY(user.plan().schedule.buffers[victim].last > StepIndex(2));
        const Bytes wanted = user.plan().offsets[victim];
        user.clickBuffer(moved);
        user.drag(user.pointOf(moved), {user.pointOf(moved).x(), user.pointOf(victim).y()});
        QCOMPARE(user.plan().offsets[moved], wanted);
        QVERIFY(!user.document().scene()->collisions.empty());

        user.press(Qt::Key_End);
        QCOMPARE(user.document().runner().execution()->faults().front().victim, victim);
        user.selection().select(victim);
        VERIFY_CONTAINS(user.shownText(), "These values are wrong");

        const Path broken = user.scratchFile("broken.json");
        user.withFileAnswer(broken, [&] { user.press(Qt::Key_S, Qt::ControlModifier); });
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!user.plan().hasErrors());
        user.document().openSavedPlan(broken);
        user.window.settle();
        QVERIFY(user.plan().hasErrors());

        user.selection().select(moved);
        user.press(Qt::Key_P, Qt::ControlModifier);
        QVERIFY(!user.plan().hasErrors());
        QCOMPARE(user.plan().offsets[moved], wanted);
    }
};

const Suite<JourneysTest> journeysTest;

}  // namespace arenascope::testing

#include "journeys_test.moc"
