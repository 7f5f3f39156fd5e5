#include "app/document/settings.h"
#include "app/reports/drawn_report.h"
#include "app/widgets/text.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/program.h"

namespace arenascope::testing {

/// The window's answer is about a device, and every byte of it is drawn.
class DeviceInWindowTest : public QObject {
    Q_OBJECT

    static QString tipAt(WindowDriver& user, QPointF point) {
        QHelpEvent help(QEvent::ToolTip, point.toPoint(), user.timeline().mapToGlobal(point.toPoint()));
        QCoreApplication::sendEvent(&user.timeline(), &help);
        return QToolTip::text();
    }

    static void pasteLog(WindowDriver& user, const QString& log) {
        QGuiApplication::clipboard()->setText(log);
        user.timeline().setFocus();
        user.press(Qt::Key_V, Qt::ControlModifier);
    }

private slots:
    void adviceNamesTheControlAndNotAFlag() {
        WindowDriver user("chain.circle", {.runtime = {.name = Runtime::OnertMicro}});
        const QAbstractItemModel& findings = *user.find<TableView>("Findings").model();
        VERIFY_CONTAINS(findings.index(0, 2).data().toString(), "Choose a device with “Device”.");
        user.window.attempt([] {
            fail("Avoid it with {}, or {}; see {} and {}.", cureBy("runtime", "onert-micro"),
                 cureBy("train-layers", 3), mention("flash"), mention("flash-reserve"));
        });
        QCOMPARE(user.find<QLabel>("Error").text(),
                 "Avoid it with “Runtime: onert-micro”, or “Train: 3”; see “Flash” and “Flash reserve”.");
    }

    void cleanup() { Settings().clear(); }

    void offersCommonCpusUntilOneIsChosen() {
        WindowDriver user("int8.tflite");
        VERIFY_CONTAINS(user.find<QWidget>("Bytes required").accessibleDescription(), "64-bit desktop");
        const QString offers = user.shownText();
        user.clickButton("cortex-m4");
        VERIFY_CONTAINS(offers, qText(groupedDigits(user.plan().requiredBytes.value)) + " B");
        const QString headline = user.find<QWidget>("Bytes required").accessibleDescription();
        VERIFY_CONTAINS(headline, "Tensor arena on cortex-m4");
        QVERIFY2(!headline.contains("outside") && !headline.contains("estimate"), qPrintable(headline));
        QVERIFY(!user.shownText().contains("ON A MICROCONTROLLER"));
    }

    void remembersTheBoardForTheNextStart() {
        WindowDriver("int8.tflite").choose("Device", "nucleo-f401re");
        Workbench next;
        next.document().openOnSameDevice(sourcePath("sample_models/int8.tflite"));
        next.settle();
        QCOMPARE(next.document().options().device.board, "nucleo-f401re");
        QCOMPARE(next.document().plan()->verdict->ram->capacity, Bytes(96 << 10));
    }

    void drawsTheTailAsAThinBarAndTellsWhatItHolds() {
        WindowDriver user("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        const TrackRow tail = user.timeline().tracks().rows.back();
        QCOMPARE(tail.kind, TrackRow::Folded);
        const QPointF onTail(tail.box.right() - 6, tail.box.center().y());
        QVERIFY(user.timeline().grab().toImage().pixelColor(onTail.toPoint()).lightness() < 235);
        VERIFY_CONTAINS(tipAt(user, onTail), "tail: ");
        VERIFY_CONTAINS(tipAt(user, onTail), "per-channel");
    }

    void marksTheBudgetOnTheStackedTracks() {
        WindowDriver user("chain.circle", {.training = {.mode = Mode::Training}});
        user.enterBudget(QString::number(user.plan().requiredBytes.value / 2));
        const TrackRow stack = user.timeline().tracks().rows.back();
        QCOMPARE(stack.kind, TrackRow::Budget);
        const QPoint onMark(qRound(stack.box.center().x()) + 1, qRound(stack.box.top()) + 1);
        QCOMPARE(user.timeline().grab().toImage().pixelColor(onMark), lightTheme().bad);
    }

    void showsEachBanksFill() {
        WindowDriver user("int8.tflite");
        user.choose("Device", "nucleo-h743zi");
        const QString fills = user.find<QWidget>("How full the memories are").accessibleDescription();
        VERIFY_CONTAINS(fills,
                        "dtcm: head, tail, " + shortSizeText(user.plan().requiredBytes) + " of 128 KiB");
        VERIFY_CONTAINS(fills, "flash");
    }

    void picturesNameBoardBudgetReserveAndVerdict() {
        WindowDriver user("int8.tflite");
        user.choose("Device", "nucleo-f401re");
        PlanOptions options = user.document().options();
        options.budget.reserve = Bytes(8 << 10);
        user.document().setOptions(options);
        user.window.settle();
        VERIFY_CONTAINS(user.shownText(), "96.0 KiB of RAM less a reserve of 8.0 KiB");
        const QString picture = QString::fromStdString(drawnReport(user.plan(), ".svg"));
        for (const std::string& text :
             {std::string("nucleo-f401re"), std::string("less a reserve of 8.0 KiB"), std::string(">tail "),
              user.plan().verdict->summary, groupedDigits(user.plan().requiredBytes.value)}) {
            VERIFY_CONTAINS(picture, qText(text));
        }
    }

    void aPastedLogLeadsToTheRightSize() {
        WindowDriver user("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        const std::int64_t head = user.plan().totalBytes.value;
        pasteLog(
            user,
            QString("[0.1] boot\n[0.2] Failed to resize buffer. Requested: %1, available %2, missing: 96\n")
                .arg(head)
                .arg(head - 96));
        VERIFY_CONTAINS(user.shownText(), "The arena is too small");
        VERIFY_CONTAINS(user.shownText(), "Give the arena " + qText(exactSize(user.plan().requiredBytes)));
        VERIFY_CONTAINS(user.shownText(), "Other builds print the same");
        user.clickButton("cortex-m4, zephyr-4.4, cmsis-nn →");
        QCOMPARE(user.plan().schedule.options.device.sdk, std::optional(Sdk::Zephyr44));
        VERIFY_CONTAINS(user.shownText(), "Give the arena " + qText(exactSize(user.plan().requiredBytes)));
        user.clickButton("Put away");
        QVERIFY(!user.shownText().contains("too small"));
    }

    void anOnertLogBringsItsSettingsAndLeadsToWhereItParts() {
        WindowDriver user("chain.circle");
        const Plan before = user.plan();
        const auto& events = before.schedule.arenas.front().events;
        const Buffer& first = before.schedule.buffers[events.at(0).id];
        const Buffer& second = before.schedule.buffers[events.at(1).id];
        pasteLog(user, QString::fromStdString(fmt::format(
                           "[   BP_PLANNER   ] CLAIM( %{}): 0, {}\n[   BP_PLANNER   ] CLAIM( %{}): {}, {}\n",
                           first.tensor, first.size, second.tensor, first.size + 16_B, second.size)));
        const Selection& selection = user.selection();
        QTRY_COMPARE(selection.buffer(), events.at(1).id);
        QCOMPARE(selection.step(), second.first);
        QCOMPARE(user.plan().schedule.options.runtime.planner, std::optional(Planner::Bump));
        VERIFY_CONTAINS(user.shownText(), "Line 2: In activations, " + qText(second.key) + " lies at offset");

        user.document().placeWith(Planner::Wic);
        QTRY_VERIFY(user.shownText().contains("other settings than the plan"));
        QCOMPARE(user.plan().schedule.options.runtime.planner, std::optional(Planner::Wic));
        user.clickButton("Use the log's settings →");
        QCOMPARE(user.plan().schedule.options.runtime.planner, std::optional(Planner::Bump));
    }

    void laysTicksAlongTheTimeline() {
        WindowDriver user("int8.tflite", {.device = {.cpu = Cpu::CortexM4}});
        user.window.resize(1280, 900);
        QString log;
        for (int ticks = 1000; const Step& step : user.plan().schedule.steps) {
            log += QString("%1 took %2 ticks (1 ms).\n").arg(qText(step.type)).arg(ticks++);
        }
        writeFile(user.scratchFile("serial.log"), log.toStdString());
        user.drop(user.scratchFile("serial.log"));
        const PlotScale scale = user.timeline().scale();
        const QPointF onBar(scale.xOf(2.4), user.timeline().tracks().axis.live.center().y());
        QCOMPARE(user.timeline().grab().toImage().pixelColor(onBar.toPoint()), lightTheme().warning);
        VERIFY_CONTAINS(tipAt(user, onBar), "1,002 ticks on the device");
    }

    void inspectsTheOperatorOfAStep() {
        WindowDriver user("int8.tflite");
        user.press(Qt::Key_Right);
        const QString facts = user.find<QLabel>("Operator").text();
        for (const char* text : {"stride_h", "constant, ", "scales along axis 0", "zero point"}) {
            VERIFY_CONTAINS(facts, text);
        }
    }

    void opensTheManual() {
        WindowDriver user;
        user.window.menu(Menu::Help)->actions().front()->trigger();
        QCOMPARE(user.window.error(), "");
        VERIFY_CONTAINS(user.find<QTextBrowser>("Manual").toPlainText(), "Make it fit");
    }
};

const Suite<DeviceInWindowTest> deviceInWindowTest;

}  // namespace arenascope::testing

#include "device_test.moc"
