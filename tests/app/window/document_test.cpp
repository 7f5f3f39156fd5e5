#include <QSemaphore>

#include "app/document/settings.h"
#include "core/formats/plan_json.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/program.h"

namespace arenascope::testing {

class DocumentTest : public QObject {
    Q_OBJECT

private slots:
    void dropsAResultThatComesLate() {
        Job job;
        QSemaphore gate;
        QStringList results;
        std::atomic<bool> stopped = false;
        job.start("slow", [&](const std::stop_token& stop) {
            gate.acquire();
            stopped = stop.stop_requested();
            return [&] { results << "slow"; };
        });
        job.start("quick", [&](const std::stop_token&) { return [&] { results << "quick"; }; });
        gate.release();
        QTRY_VERIFY(stopped && !job.busy());
        QTest::qWait(20);
        QCOMPARE(results, QStringList{"quick"});
    }

    void keepsTheOpenModelAfterAnErrorOrACancel() {
        WindowDriver user("chain.circle");
        const PlanPtr before = user.document().plan();
        user.openContent("broken.circle", "not a model at all");
        VERIFY_CONTAINS(user.window.error(), "broken.circle");
        user.document().setOptions({.training = {.recompute = true}});
        user.window.settle();
        VERIFY_CONTAINS(user.window.error(), "“Recompute activations” is for training");
        user.document().setOptions({.runtime = {.planner = Planner::Bump}});
        user.document().planning().cancel();
        user.window.settle();
        QCOMPARE(user.document().plan(), before);
        QVERIFY(user.document().options() == PlanOptions{});
    }

    void plansAgainWhenAnOptionChanges() {
        WindowDriver user("residual.circle");
        const Bytes before = user.plan().totalBytes;
        const BufferId buffer = user.plan().schedule.steps[StepIndex(1)].bufferAt(Port::Output);
        const std::string key = user.plan().schedule.buffers[buffer].key;
        user.clickBuffer(buffer);
        user.choose("Batch", "4");
        QVERIFY(user.plan().totalBytes > before * 3);
        user.choose("Runtime", "tflm");
        QCOMPARE(user.plan().schedule.buffers[user.selection().buffer()].key, key);
    }

    void letsTheLatestChoiceWin() {
        WindowDriver user("shapes.circle",
                          {.runtime = {.name = Runtime::Ideal},
                           .training = {.mode = Mode::Training, .trainLayers = 3, .recompute = true}});
        user.choose("Runtime", "tflm");
        QCOMPARE(user.plan().schedule.options.training.mode, Mode::Inference);
        user.choose("Mode", "training");
        QCOMPARE(user.plan().schedule.options.runtime.name, Runtime::Ideal);
        QCOMPARE(user.window.error(), "");
    }

    void ticksOperatorsForTraining() {
        WindowDriver user("shapes.circle",
                          {.runtime = {.name = Runtime::Ideal}, .training = {.mode = Mode::Training}});
        const Bytes before = user.plan().requiredBytes;
        user.clickTab("Trained");
        auto& table = user.find<TableView>("Trained operators");
        // 8 filters of 3 by 3 and their biases, and an input of 12 by 12 .
        VERIFY_CONTAINS(table.asText(), "320 B\t0 B\t576 B\t7 operators");
        table.setFocus();
        table.setCurrentIndex(table.model()->index(0, 3));
        user.press(Qt::Key_Space);
        QVERIFY(user.plan().requiredBytes < before);
        QCOMPARE(table.model()->index(0, 3).data(Qt::CheckStateRole), Qt::Unchecked);
        VERIFY_CONTAINS(user.find<QComboBox>("Train").currentText(), "ticked");
    }

    void reachesTheOtherOptionsThroughTheDialog() {
        WindowDriver user("chain.circle", {.runtime = {.name = Runtime::Tflm}});
        user.clickButton("More");
        const auto enter = [&](const QString& name, const QString& text) {
            QTest::keyClicks(&user.find<QLineEdit>(name), text);
            QTest::keyClick(&user.find<QLineEdit>(name), Qt::Key_Return);
            user.window.settle();
        };
        enter("Scratch", "CONV_2D = 4 KiB; 1=512");
        QCOMPARE(user.plan().schedule.options.runtime.scratch,
                 (std::map<std::string, Bytes>{{"CONV_2D", 4096_B}, {"1", 512_B}}));
        enter("Alignment", "24");
        VERIFY_CONTAINS(user.shownText(), "power of two");
    }

    void aBoardSetsTheDeviceAndStaysForTheNextModel() {
        WindowDriver user("int8.tflite");
        user.choose("Device", "nucleo-f401re");
        QCOMPARE(user.plan().schedule.options.device.cpu, Cpu::CortexM4);
        QCOMPARE(user.plan().verdict->flash->capacity, 524288_B);
        user.drop(sourcePath("sample_models/chain.circle"));
        QCOMPARE(user.plan().schedule.options.runtime.name, Runtime::OnertMicro);
        QVERIFY(user.find<QLabel>("Verdict").text().startsWith("fits"));
        VERIFY_CONTAINS(user.find<QWidget>("Bytes required").accessibleDescription(), "nucleo-f401re");
        QCOMPARE(Workbench().document().assumedDevice().device.board, "nucleo-f401re");
        user.choose("Device", "desktop");
        QVERIFY(!user.plan().verdict);
        user.enterBudget("12 parsecs");
        VERIFY_CONTAINS(user.window.error(), "12 parsecs");
    }

    void opensPlansWithoutAModel() {
        WindowDriver user("residual.circle");
        const Bytes required = user.plan().requiredBytes;
        user.openContent("saved.json", planJson(user.plan()));
        QCOMPARE(user.plan().requiredBytes, required);
        user.openContent("list.csv", "id,lower,upper,size\na,0,2,64\nb,1,3,32\nc,2,4,64\n");
        QCOMPARE(user.plan().totalBytes, 96_B);
        user.press(Qt::Key_Right);
        QCOMPARE(user.selection().step(), StepIndex(0));
        user.choose("Planner", "bump");
        QCOMPARE(user.plan().totalBytes, 160_B);
    }

    void opensADroppedFileAndRemembersIt() {
        WindowDriver user;
        const Path file = sourcePath("sample_models/branching.circle");
        user.drop(file);
        QCOMPARE(Settings().recentFiles().front(), file);
        user.press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(!user.document().plan());
        user.clickButton("branching.circle");
        QCOMPARE(user.document().path(), file);
    }
};

const Suite<DocumentTest> documentTest;

}  // namespace arenascope::testing

#include "document_test.moc"
