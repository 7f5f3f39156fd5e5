#include "app/panels/firmware_pane.h"

#include "core/workflows/firmware/open_firmware.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/program.h"

namespace arenascope::testing {

class FirmwarePaneTest : public QObject {
    Q_OBJECT

    static std::vector<Path> models() {
        return {sourcePath("sample_models/chain.circle"), sourcePath("sample_models/residual.circle")};
    }

    static PlanOptions onM4() {
        return {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = Cpu::CortexM4}};
    }

private slots:
    void theVerdictIsThatOfAllModels() {
        const Bytes together = openFirmware(models(), onM4()).firmware.requiredBytes;
        WindowDriver user("chain.circle", onM4());
        user.enterBudget(QString::number(together.value - 16));
        VERIFY_CONTAINS(user.find<QLabel>("Verdict").text(), "fits");
        user.clickTab("Firmware");
        user.withFileAnswer(models()[1], [&] { user.clickButton("Add a model"); });
        VERIFY_CONTAINS(user.find<QLabel>("Verdict").text(),
                        QRegularExpression("All 2 models.*16 B over budget"));
        user.clickButton("Remove the last");
        VERIFY_CONTAINS(user.find<QLabel>("Verdict").text(), "fits");
    }

    void writesOneHeaderAndReopensItsSavedFirmware() {
        const Bytes together = openFirmware(models(), onM4()).firmware.requiredBytes;
        WindowDriver user("chain.circle", onM4());
        user.window.addModels({models()[1]});
        user.window.settle();
        for (const char* name : {"both.h", "both.json"}) {
            user.withFileAnswer(user.scratchFile(name), [&] { user.clickButton("Export a header"); });
        }
        VERIFY_CONTAINS(QString::fromStdString(readFile(user.scratchFile("both.h"))),
                        QString("_ARENA_SIZE %1").arg(together.value));
        user.open(user.scratchFile("both.json"));
        QCOMPARE(user.window.error(), "");
        QCOMPARE(user.window.findChild<FirmwarePane*>()->firmware()->requiredBytes, together);
    }

    void aLogIsHeldAgainstAllModels() {
        const Bytes together = openFirmware(models(), onM4()).firmware.requiredBytes;
        PlanOptions oneBuild = onM4();
        oneBuild.device = DeviceOptions::of(oneBuild.device.resolved());
        WindowDriver user("chain.circle", oneBuild);
        writeFile(user.scratchFile("serial.log"), "AllocateTensors() failed\n");
        user.drop(user.scratchFile("serial.log"));
        VERIFY_CONTAINS(user.shownText(), "The model needs an arena of");
        user.window.addModels({models()[1]});
        user.window.settle();
        VERIFY_CONTAINS(user.shownText(),
                        QString::fromStdString("The models need an arena of " + exactSize(together)));
    }

    void showsAndChecksTheUsersPlanner() {
        WindowDriver user("chain.circle", onM4());
        user.document().placeWith(
            PlannerCommand{R"(awk -F, 'NR == 1 { print "id,offset" } NR > 1 { print $1 ",0" }')"});
        user.window.settle();
        QCOMPARE(user.window.error(), "");
        QCOMPARE(user.plan().findings.front().kind, FindingKind::Collision);
    }

    void aRowOfTheLayerTableGoesToItsStep() {
        WindowDriver user("int8.tflite", onM4());
        user.clickTab("Layers");
        auto& table = user.find<TableView>("Layers");
        QCOMPARE(table.model()->index(1, 2).data().toString(), "DEPTHWISE_CONV_2D");
        user.clickCell(table, 1);
        QCOMPARE(user.selection().step(), StepIndex(1));
    }
};

const Suite<FirmwarePaneTest> firmwarePaneTest;

}  // namespace arenascope::testing

#include "firmware_pane_test.moc"
