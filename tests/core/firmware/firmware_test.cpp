#include <QTemporaryDir>

#include "core/formats/firmware_json.h"
#include "core/model_file/building/model_builder.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"
#include "core/reports/firmware/firmware_comparison_report.h"
#include "core/reports/firmware/firmware_report.h"
#include "core/reports/remedies_section.h"
#include "core/workflows/compare.h"
#include "core/workflows/firmware/open_firmware.h"
#include "core/workflows/firmware/run_firmware.h"
#include "tests/support/program.h"
#include "tests/support/random_network.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class FirmwareTest : public QObject {
    Q_OBJECT

    static PlanOptions onM4(std::optional<Bytes> ram = {}) {
        return {.device = {.cpu = Cpu::CortexM4}, .budget = {.ram = ram}};
    }

    /// Many tiny operators: its start-up needs far more than its head.
    static ModelPtr longChain(int length) {
        ModelBuilder builder;
        TensorIndex value = builder.input({1, 4});
        for (int count = 0; count < length; ++count) {
            value = builder.apply(OpCode::RELU, {value});
        }
        builder.output(value);
        return builder.build(ModelFormat::Tflite);
    }

    /// Adds a variable tensor to its input. With `isInHead`, an offline plan puts that at offset 0.
    static ModelPtr withState(bool isInHead) {
        ModelBuilder builder;
        const TensorIndex state = builder.tensor({1, 64});
        builder[state].variable = true;
        builder.output(builder.apply(OpCode::ADD, {builder.input({1, 64}), state}));
        if (isInHead) {
            const std::vector<std::int32_t> words{1, 0, 3, 0, -1, -1};
            builder.addMetadata(offlinePlanName, std::as_bytes(std::span(words)));
        }
        return builder.build(ModelFormat::Tflite);
    }

    static std::vector<std::string> faultsInTurn(const Firmware& firmware) {
        FirmwareRun run(firmware, {.check = true});
        run.runRound();
        run.runRound();
        return run.faults();
    }

private slots:
    void oneModelNeedsWhatItsPlanDoes() {
        for (std::uint32_t seed = 0; seed < 8; ++seed) {
            const ModelPtr model = randomNetwork(seed);
            QCOMPARE(planFirmware({model}, onM4()).requiredBytes, planModel(model, onM4())->requiredBytes);
        }
    }

    void theVerdictIsOnAllModelsTogether() {
        const std::vector models{sampleModel("int8.tflite"), randomNetwork(1)};
        const Firmware free = planFirmware(models, onM4());
        QVERIFY(free.requiredBytes < free.separateBytes);
        QCOMPARE(planFirmware(models, onM4(free.requiredBytes)).verdict->fit, Fit::Fits);
        const Firmware over = planFirmware(models, onM4(free.requiredBytes - 1_B));
        QCOMPARE(over.verdict->fit, Fit::Over);
        QVERIFY(firmwareJson(over).find("to spare") == std::string::npos);

        PlanOptions options = onM4();
        options.budget.flash = Bytes(models[0]->file.bytes.size() + models[1]->file.bytes.size() - 1);
        QVERIFY(planFirmware(models, options).verdict->lacksFlash());
    }

    void theModelWithTheLargestStartUpIsBestAllocatedFirst() {
        for (const int smallOnes : {1, 5}) {
            std::vector models(smallOnes, longChain(2));
            models.push_back(longChain(100));
            const Firmware given = planFirmware(models, onM4());
            QCOMPARE(given.bestOrder.models.front(), models.size() - 1);
            std::ranges::reverse(models);
            QCOMPARE(planFirmware(models, onM4()).requiredBytes, given.bestOrder.requiredBytes);
            QVERIFY(given.bestOrder.requiredBytes < given.requiredBytes);
        }
    }

    void modelsRunInTurnGiveWhatTheyGiveAlone() {
        const Firmware firmware =
            planFirmware({randomNetwork(2), withState(false), randomNetwork(5)}, onM4());
        QVERIFY(!firmware.hasErrors);
        QVERIFY(!firmware.overwrites.empty());
        QVERIFY(faultsInTurn(firmware).empty());
    }

    void stateInTheSharedHeadIsUnsafeAndTheRunShowsIt() {
        const Firmware firmware =
            planFirmware({withState(true), sampleModel("int8.tflite")}, onM4(Bytes(1 << 20)));
        QVERIFY(!firmware.plans.front()->hasErrors());
        QCOMPARE(firmware.verdict->fit, Fit::Unsafe);
        VERIFY_CONTAINS(fmt::to_string(fmt::join(faultsInTurn(firmware), "\n")).c_str(), "output 0 differs");
        VERIFY_CONTAINS(firmwareReport(firmware, "both.h").c_str(), "BOTH_HAS_ERRORS 1");
    }

    void aSavedFirmwareReopensWithItsFiguresAndTakesANewBudget() {
        const Firmware planned =
            planFirmware({longChain(2), longChain(100), randomNetwork(1)}, onM4(64_B * 1024));
        const std::string json = firmwareJson(planned);
        QCOMPARE(firmwareJson(parseFirmware(json)), json);

        const QTemporaryDir folder;
        const Path file = folder.filePath("saved.json").toStdString();
        writeFile(file, json);
        const auto verdictWith = [&](const PlanOptions& options) {
            return openFirmware({file}, options).firmware.verdict->fit;
        };
        QCOMPARE(verdictWith({.budget = {.ram = planned.requiredBytes}}), Fit::Fits);
        QCOMPARE(verdictWith({.budget = {.ram = planned.requiredBytes - 1_B}}), Fit::Over);
        QCOMPARE(verdictWith({.device = {"other", Cpu::CortexM55}, .budget = {.ram = Bytes(1 << 20)}}),
                 Fit::Unknown);
    }

    void aSavedFirmwareWhoseSizeWasEditedIsRefused() {
        const Firmware planned = planFirmware({longChain(2), randomNetwork(1)}, onM4());
        QString json = firmwareJson(planned).c_str();
        json.replace(QString("\"bytes\": %1,").arg(planned.requiredBytes.value), "\"bytes\": 16,");
        VERIFY_CONTAINS(errorOf([&] { parseFirmware(json.toStdString()); }), "plan the models again");
    }

    void aSavedBaseLendsItsDeviceAndShowsGrowth() {
        const QTemporaryDir folder;
        const Path base = folder.filePath("base.json").toStdString();
        const Path model = sourcePath("sample_models/int8.tflite");
        writeFile(base, firmwareJson(openFirmware({model, model}, onM4()).firmware));
        QCOMPARE(growthFailure(compareFiles({model, model}, base, {}), {0_B, 0_B}), "");
        const FirmwareComparison grown = compareFiles({model, model, model}, base, {});
        VERIFY_CONTAINS(growthFailure(grown, {.ram = 0_B}).c_str(), "it grew");
        VERIFY_CONTAINS(growthFailure(grown, {.flash = 0_B}).c_str(), "flash grew");
    }

    void fitShrinksOnlyTheModelThatSetsTheSize() {
        const std::vector models{longChain(2), sampleModel("int8.tflite")};
        const Bytes needed = planFirmware(models, onM4()).requiredBytes;
        const Remedy fit = findRemedies(models, onM4(needed - 1024_B)).ranked.at(0);
        QCOMPARE(fit.rewrites.size(), 1);
        QVERIFY(planFirmware({models[0], fit.rewrites[0].rewrite.model}, onM4(needed - 1024_B)).fits());
    }

    void fitRewritesNothingIfAnotherOrderIsEnough() {
        const std::vector models{longChain(2), longChain(100)};
        const Remedy fit =
            findRemedies(models, onM4(planFirmware(models, onM4()).bestOrder.requiredBytes)).ranked.at(0);
        QVERIFY(fit.rewrites.empty());
        QCOMPARE(fit.order, (std::vector<std::size_t>{1, 0}));
        QVERIFY(fit.fits);
    }

    void whatCannotBeOneFirmwareIsRefused() {
        const ModelPtr model = sampleModel("int8.tflite");
        VERIFY_CONTAINS(errorOf([&] {
                            planFirmware({model, sampleModel("chain.circle")}, {});
                        }),
                        "one runtime");
        VERIFY_CONTAINS(errorOf([&] {
                            planFirmware({model, model}, {.runtime = {.persistent = 16_B}});
                        }),
                        "--persistent");
        const Firmware ownPlans = planFirmware({model, model}, {.runtime = {.overlap = true}});
        VERIFY_CONTAINS(errorOf([&] { firmwareReport(ownPlans, "both.h"); }), "no arena size");
    }
};

const Suite<FirmwareTest> firmwareTest;

}  // namespace arenascope::testing

#include "firmware_test.moc"
