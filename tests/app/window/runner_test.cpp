#include "app/views/values/value_view.h"
#include "core/formats/npy.h"
#include "core/model_file/building/model_builder.h"
#include "tests/app/window/window_driver.h"

namespace arenascope::testing {

class RunnerTest : public QObject {
    Q_OBJECT

    /// Takes the square root of a negative number in its second step.
    static std::string rootOfNegative() {
        ModelBuilder builder;
        const TensorIndex negative =
            builder.apply(OpCode::SUB, {builder.input({4}), builder.floats({1}, {100})});
        builder.output(builder.apply(
            OpCode::RELU, {builder.apply(OpCode::NEG, {builder.apply(OpCode::SQRT, {negative})})}));
        return builder.serialize();
    }

    static std::string branchThenRelu() {
        ModelBuilder builder;
        OperatorOptions branches;
        for (GraphIndex* branch : {&branches.firstChild, &branches.secondChild}) {
            *branch = builder.addGraph();
            builder.output(builder.apply(OpCode::NEG, {builder.input({4})}));
        }
        builder.select(mainGraph);
        const TensorIndex result = builder.tensor({4});
        builder.add(
            {OpCode::IF, {builder.input({1}, ElementType::Bool), builder.input({4})}, {result}, branches});
        builder.output(builder.apply(OpCode::RELU, {result}));
        return builder.serialize();
    }

private slots:
    void stepsRealKernelsByKey() {
        WindowDriver user("chain.circle");
        const Runner& runner = user.document().runner();
        user.press(Qt::Key_Right);
        user.press(Qt::Key_Right);
        QCOMPARE(runner.execution()->lastStep(), StepIndex(1));
        QVERIFY(user.find<ValueView>("Values").isVisible());
        user.press(Qt::Key_Left);
        QCOMPARE(user.selection().step(), StepIndex(0));

        user.press(Qt::Key_End);
        Execution alone(user.document().plan());
        alone.run();
        QCOMPARE(runner.execution()->output(0).data, alone.output(0).data);
        VERIFY_CONTAINS(user.find<TableView>("Steps").asText(), " µs");
        user.press(Qt::Key_Home);
        QCOMPARE(runner.execution()->lastStep(), StepIndex());
    }

    void countsKeysThatComeWhileItRuns() {
        WindowDriver user("residual.circle");
        for (int count = 0; count < 3; ++count) {
            QTest::keyClick(&user.timeline(), Qt::Key_Right);
        }
        user.window.settle();
        QCOMPARE(user.selection().step(), StepIndex(2));
    }

    void runsToAClickedStepAndPlaysToTheEnd() {
        WindowDriver user("chain.circle");
        const StepIndex last = user.plan().schedule.steps.nextIndex() - 1;
        const PlotScale scale = user.timeline().scale();
        QTest::mouseClick(
            &user.timeline(), Qt::LeftButton, {},
            QPointF(scale.xOf(last.value - 0.5), user.timeline().tracks().axis.steps.center().y()).toPoint());
        user.window.settle();
        QCOMPARE(user.document().runner().execution()->lastStep(), last - 1);
        user.press(Qt::Key_Space);
        QTRY_VERIFY(!user.document().runner().playing());
        QCOMPARE(user.selection().step(), last);
    }

    void stopsAtBreakpoints() {
        WindowDriver user("residual.circle", {.runtime = {.planner = Planner::Bump}});
        const auto outputOf = [&](int step) {
            return user.plan().schedule.steps[StepIndex(step)].bufferAt(Port::Output);
        };
        user.press(Qt::Key_Right);
        user.press(Qt::Key_B);
        user.clickBuffer(outputOf(2));
        user.press(Qt::Key_B, Qt::ShiftModifier);
        user.document().runner().editBreakpoints([&](Breakpoints& breakpoints) {
            breakpoints.addresses.emplace(user.plan().schedule.buffers[outputOf(3)].arena,
                                          user.plan().offsets[outputOf(3)] + 5_B);
        });
        user.press(Qt::Key_Home);
        for (const char* reason : {"Breakpoint at step 0", "Step 2 wrote conv3", "Step 3 wrote address"}) {
            user.press(Qt::Key_End);
            VERIFY_CONTAINS(user.find<QLabel>("Message").text(), reason);
        }
    }

    void stopsAtNotANumber() {
        WindowDriver user;
        user.openContent("root.circle", rootOfNegative());
        user.document().runner().editBreakpoints(
            [](Breakpoints& breakpoints) { breakpoints.onNotANumber = true; });
        user.press(Qt::Key_End);
        VERIFY_CONTAINS(user.find<QLabel>("Message").text(), "Step 1 wrote NaN");
    }

    void runsOnTheUsersOwnInput() {
        WindowDriver user;
        user.openContent("root.circle", rootOfNegative());
        writeFile(user.scratchFile("x.npy"),
                  npyOf(arrayOf(ElementType::Float32, {4}, std::vector{101.0, 104.0, 109.0, 149.0})));
        user.withFileAnswer(user.scratchFile("x.npy"), [&] { user.press(Qt::Key_I, Qt::ControlModifier); });
        user.selection().setStep(StepIndex(1));
        user.window.settle();
        VERIFY_CONTAINS(user.find<TableView>("Values as numbers").asText(), "0\t1\t2\t\n1\t3\t7");
    }

    void stepsIntoAndOverASubgraph() {
        WindowDriver user;
        user.openContent("branch.circle", branchThenRelu());
        const auto currentStep = [&] { return user.plan().schedule.steps[user.selection().step()]; };
        user.press(Qt::Key_Right);
        user.press(Qt::Key_Right);
        QVERIFY(currentStep().graph != mainGraph);
        user.press(Qt::Key_Home);
        user.press(Qt::Key_Right, Qt::ShiftModifier);
        user.press(Qt::Key_Right);
        QCOMPARE(currentStep().type, "RELU");
    }

    void goesOnPastAnOperatorWithoutAKernel() {
        ModelBuilder builder;
        const TensorIndex result = builder.tensor({4});
        builder.add({.inputs = {builder.apply(OpCode::NEG, {builder.input({4})})},
                     .outputs = {result},
                     .customName = "Secret"});
        builder.output(builder.apply(OpCode::RELU, {result}));
        WindowDriver user;
        user.openContent("custom.circle", builder.serialize());
        user.press(Qt::Key_End);
        QCOMPARE(user.selection().step(), StepIndex(1));
        VERIFY_CONTAINS(user.find<QLabel>("Message").text(), "Secret");
        user.press(Qt::Key_Right);
        QCOMPARE(user.selection().step(), StepIndex(2));
        user.press(Qt::Key_Left);
        user.press(Qt::Key_Left);
        QCOMPARE(user.document().runner().execution()->lastStep(), StepIndex(0));
    }
};

const Suite<RunnerTest> runnerTest;

}  // namespace arenascope::testing

#include "runner_test.moc"
