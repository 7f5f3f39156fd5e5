#include "app/panels/sandbox_panel.h"

#include <QLabel>
#include <QListWidget>
#include <QSpinBox>

#include "core/base/files.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class SandboxPanelTest : public QObject {
    Q_OBJECT

    static QString peak(WindowDriver& user) { return user.find<QLabel>("The sandbox's peak").text(); }

    static void dragEnd(WindowDriver& user, const char* name, LifetimeEnd end, int step) {
        const BufferId id = user.document().bufferNamed(name);
        const Buffer& buffer = user.plan().schedule.buffers[id];
        const PlotScale scale = user.timeline().scale();
        const double x = end == LifetimeEnd::First ? scale.xOf(buffer.first.value) + 3
                                                   : scale.xOf(buffer.last.value + 1) - 3;
        const int y = user.pointOf(id).y();
        user.drag({qRound(x), y}, {qRound(scale.xOf(step + 0.5)), y});
    }

private slots:
    void buildsAResidualBlockTrainsItAndSavesIt() {
        WindowDriver user;
        openNewNetwork(user.window);
        user.window.settle();
        user.choose("Add", "conv");
        VERIFY_CONTAINS(peak(user), "Peak: 16.0 KiB in step 1, as before");
        user.choose("Skip from", "conv1");
        VERIFY_CONTAINS(peak(user), "Peak: 24.0 KiB in step 2; it was 16.0 KiB");
        user.press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_CONTAINS(peak(user), "Peak: 16.0 KiB");
        dragEnd(user, "conv1", LifetimeEnd::Last, 2);
        VERIFY_CONTAINS(peak(user), "Peak: 24.0 KiB");

        user.choose("Mode", "training");
        const Bytes narrow = user.plan().totalBytes;
        user.clickBuffer(user.document().bufferNamed("conv2"));
        user.find<QSpinBox>("Channels").setValue(32);
        user.window.settle();
        QCOMPARE(user.window.error(), "");
        QVERIFY(user.window.has(Needs::Training) && user.plan().totalBytes > narrow + 24576_B);

        user.withAnswer(QMessageBox::Cancel, [&] { user.window.close(); });
        const Path file = user.scratchFile("mine.circle");
        user.withFileAnswer(file, [&] { user.clickButton("Save…"); });
        const Bytes built = user.plan().totalBytes;
        user.open(file, user.document().options());
        QCOMPARE(user.plan().totalBytes, built);
        openCopyInSandbox(user.window);
        user.window.settle();
        QCOMPARE(user.find<QListWidget>("Layers of the sandbox").count(), 7);
    }

    void takesOnlyAValidOrder() {
        WindowDriver user;
        openNewNetwork(user.window);
        user.window.settle();
        user.choose("Branch from", "input");
        dragEnd(user, "conv3", LifetimeEnd::First, 0);
        auto& layers = user.find<QListWidget>("Layers of the sandbox");
        QVERIFY(layers.item(1)->text().startsWith("conv3"));

        layers.setCurrentRow(3);
        layers.model()->moveRow({}, 3, {}, 1);
        user.window.settle();
        VERIFY_CONTAINS(user.window.error(), "conv2 reads conv1, so it cannot run before it");
        QVERIFY(layers.item(3)->text().startsWith("conv2"));
    }

    void stretchesAListAndSavesIt() {
        WindowDriver user;
        openNewBufferList(user.window);
        user.window.settle();
        dragEnd(user, "A", LifetimeEnd::Last, 2);
        VERIFY_CONTAINS(peak(user), "Peak: 12.0 KiB in step 2; it was 9.0 KiB");
        user.clickButton("Add a buffer");
        user.withFileAnswer(user.scratchFile("mine.csv"), [&] { user.clickButton("Save…"); });
        VERIFY_CONTAINS(QString::fromStdString(readFile(user.scratchFile("mine.csv"))), "E,1,4,4096");
    }
};

const Suite<SandboxPanelTest> sandboxPanelTest;

}  // namespace arenascope::testing

#include "sandbox_panel_test.moc"
