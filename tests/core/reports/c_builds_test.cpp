#include <QProcess>

#include "core/formats/plan_json.h"
#include "core/model_file/building/model_builder.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/c_array.h"
#include "core/reports/c_header.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/summary.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/open_plan.h"
#include "tests/support/dense_models.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/sample_plans.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class CBuildsTest : public QObject {
    Q_OBJECT

    /// What the preprocessor makes of the macro after the source: a number, or the text of an #error.
    static QString valueIn(const std::string& source, const QString& flags,
                           const char* macro = "INT8_ARENA_SIZE") {
        QProcess compiler;
        compiler.start("c++", QStringList{"-x", "c", "-E", "-P", "-Wundef", "-Werror", "-"} +
                                  flags.split(' ', Qt::SkipEmptyParts));
        compiler.write((source + macro + "\n").c_str());
        compiler.closeWriteChannel();
        compiler.waitForFinished();
        return compiler.exitCode() == 0
                   ? QString(compiler.readAllStandardOutput()).trimmed().section('\n', -1)
                   : QString(compiler.readAllStandardError());
    }

    static PlanPtr planFor(const DeviceOptions& device) {
        return samplePlan("int8.tflite", {.device = device});
    }

    static QString sizeFor(const DeviceOptions& device) {
        return QString::number(planFor(device)->requiredBytes.value);
    }

    static constexpr const char* zephyr = "-D__ZEPHYR__ -DCONFIG_TENSORFLOW_LITE_MICRO";
    static constexpr const char* zephyrWithCmsis =
        "-D__ZEPHYR__ -DCONFIG_TENSORFLOW_LITE_MICRO -DCONFIG_TENSORFLOW_LITE_MICRO_CMSIS_NN_KERNELS";

private slots:
    void aHeaderGivesTheSizeOfTheBuildThatIncludesIt() {
        const Cpu cpu = Cpu::CortexM33;
        const std::string header = planHeader(*planFor({.cpu = cpu}));
        QCOMPARE(valueIn(header, ""), "36672");
        QCOMPARE(valueIn(header, "-DCMSIS_NN -DTF_LITE_STATIC_MEMORY"), "36672");
        QCOMPARE(valueIn(header, "-DARDUINO"), sizeFor({.cpu = cpu, .sdk = Sdk::Arduino}));
        QCOMPARE(valueIn(header, "-DARDUINO -DCMSIS_NN -DTF_LITE_STATIC_MEMORY"),
                 sizeFor({.cpu = cpu, .sdk = Sdk::Pico}));
        QCOMPARE(valueIn(header, zephyr), sizeFor({.cpu = cpu, .sdk = Sdk::Zephyr44}));
        QCOMPARE(valueIn(header, zephyrWithCmsis),
                 sizeFor({.cpu = cpu, .kernels = KernelLibrary::CmsisNn, .sdk = Sdk::Zephyr44}));
        QVERIFY(valueIn(header, "-DARDUINO").toInt() > 36672 &&
                valueIn(header, zephyrWithCmsis).toInt() > 36672);
    }

    void aHeaderStopsTheBuildsThatItHasNoSizeFor() {
        const PlanPtr plan = planFor({.cpu = Cpu::CortexM4});
        VERIFY_CONTAINS(valueIn(planHeader(*plan), "-DESP_PLATFORM"), "not for esp-tflite-micro");
        VERIFY_CONTAINS(valueIn(planHeader(*plan), "-D__ARM_FEATURE_MVE"), "not for a Cortex-M with Helium");
        VERIFY_CONTAINS(valueIn(planHeader(*planFor({})), "-DARDUINO"), "not for Arduino's library");
        const std::string ofSavedPlan = planHeader(*parsePlan(planJson(*plan)));
        QCOMPARE(valueIn(ofSavedPlan, "-DCMSIS_NN"), "36672");
        VERIFY_CONTAINS(valueIn(ofSavedPlan, zephyr), "#error");
    }

    void aHeaderStopsAnSdkThatGoesWrong() {
        ModelBuilder builder;
        builder.output(
            builder.apply(OpCode::BATCH_MATMUL, {builder.input({1, 2, 2}), builder.input({1, 2, 2})}));
        const PlanPtr plan =
            planModel(builder.build(ModelFormat::Tflite), {.device = {.cpu = Cpu::CortexM4}});
        VERIFY_CONTAINS(valueIn(planHeader(*plan), "-DARDUINO"), "BATCH_MATMUL");
        QVERIFY(!valueIn(planHeader(*plan), zephyr).contains("#error"));
        VERIFY_CONTAINS(QString::fromStdString(planSummary(*plan)).split('\n').filter("arduino").join(""),
                        "refused there");
    }

    void aFirmwaresHeaderFollowsTheBuildToo() {
        const ModelPtr model = sampleModel("int8.tflite");
        const auto firmwareOn = [&](std::optional<Sdk> sdk) {
            return planFirmware({model, model}, {.device = {.cpu = Cpu::CortexM4, .sdk = sdk}});
        };
        QVERIFY(firmwareOn(Sdk::Arduino).requiredBytes > firmwareOn({}).requiredBytes);
        QCOMPARE(
            valueIn(firmwareReport(firmwareOn({}), "both.h"), "-DARDUINO", "BOTH_ARENA_SIZE").toLongLong(),
            firmwareOn(Sdk::Arduino).requiredBytes.value);
    }

    void overlapGuardsFireInEverySdk() {
        const Rewrite result = optimized(sampleModel("int8.tflite"),
                                         {.runtime = {.overlap = true}, .device = {.cpu = Cpu::Host}});
        const std::string guards = cOverlapGuards(overlapHazards(*result.plan));
        for (const char* flags : {"-DARDUINO", zephyrWithCmsis, "-D__ZEPHYR__", "-DESP_PLATFORM"}) {
            VERIFY_CONTAINS(valueIn(guards, flags), "With its overlaps");
        }
        QCOMPARE(valueIn(guards, zephyr, "passed"), "passed");
    }

    void aSavedPlanDoesNotFitABoardWithAnotherSdk() {
        const PlanPtr saved = parsePlan(planJson(*planFor({.cpu = Cpu::CortexM4})));
        const auto judgedOn = [&](const char* board) {
            return judgedAgain(*saved, onNamedBoard({.device = {.board = board}}, {}));
        };
        QCOMPARE(judgedOn("nucleo-f401re")->verdict->fit, Fit::Fits);
        QCOMPARE(judgedOn("arduino-nano-33-ble")->verdict->fit, Fit::Unknown);
        VERIFY_CONTAINS(findingsText(*judgedOn("arduino-nano-33-ble"), FindingKind::OtherDevice),
                        "of upstream, not of arduino");
    }

    void aBoardBringsItsUsualSdk() {
        const auto planOn = [](const char* board, std::optional<KernelLibrary> kernels = {}) {
            return samplePlan("int8.tflite",
                              onNamedBoard({.device = {.board = board, .kernels = kernels}}, {}));
        };
        const PlanPtr nano = planOn("arduino-nano-33-ble");
        QCOMPARE(QString::number(nano->requiredBytes.value),
                 sizeFor({.cpu = Cpu::CortexM4, .sdk = Sdk::Arduino}));
        VERIFY_CONTAINS(planSummary(*parsePlan(planJson(*nano))).c_str(), "arduino SDK");
        VERIFY_CONTAINS(planSummary(*planOn("nrf52840-dk")).c_str(), "zephyr-4.4 SDK, reference kernels");
        VERIFY_CONTAINS(planSummary(*planOn("nucleo-f401re")).c_str(), "upstream SDK");
        VERIFY_CONTAINS(planSummary(*planOn("arduino-nano-33-ble", KernelLibrary::Reference)).c_str(),
                        "upstream SDK");
    }
};

const Suite<CBuildsTest> cBuildsTest;

}  // namespace arenascope::testing

#include "c_builds_test.moc"
