#include "core/workflows/diagnose.h"

#include "core/formats/log_reader.h"
#include "core/model_file/model_reader.h"
#include "core/reports/diagnosis_report.h"
#include "tests/support/dense_models.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// The failures and recordings here are what TFLite Micro 90b983c2b printed for sample_models/int8.tflite on
/// an emulated Cortex-M4, where that model needs 36,672 bytes.
class DiagnoseTest : public QObject {
    Q_OBJECT

    static Diagnosis diagnosisOf(std::string_view log, Cpu cpu = Cpu::CortexM4) {
        return diagnose({loadModel(sourcePath("sample_models/int8.tflite"))}, {.device = {.cpu = cpu}}, log);
    }

    static QString textOf(const Diagnosis& diagnosis) {
        return QString::fromStdString(pageAsText(diagnosisPage(diagnosis)));
    }

    static constexpr std::string_view recording =
        "[RecordingMicroAllocator] Arena allocation total 36772 bytes\r\n"
        "[RecordingMicroAllocator] Arena allocation head 32768 bytes\r\n"
        "[RecordingMicroAllocator] Arena allocation tail 4004 bytes\r\n"
        "[RecordingMicroAllocator] 'TfLiteEvalTensor data' used 408 bytes with alignment overhead\r\n"
        "[RecordingMicroAllocator] 'Persistent buffer data' used 2592 bytes with alignment overhead\r\n";

private slots:
    void findsTheArenaThatTheFirmwareGave() {
        const std::map<std::int64_t, std::string> logs{
            {256,
             "Failed to resize buffer. Requested: 144, available 132, missing: 12\nFailed starting model "
             "allocation."},
            {1024, "Failed to allocate tail memory. Requested: 384, available 340, missing: 44"},
            {7200, "Failed to resize buffer. Requested: 32768, available 3440, missing: 29328"}};
        for (const auto& [given, log] : logs) {
            const Diagnosis diagnosis = diagnosisOf(log);
            QCOMPARE(diagnosis.log.failure.cause, FailureCause::ArenaTooSmall);
            QVERIFY(diagnosis.comparison.arenaGiven.has_value());
            QCOMPARE(diagnosis.comparison.arenaGiven->least, Bytes(given));
            QCOMPARE(diagnosis.comparison.arenaGiven->most, Bytes(given));
            VERIFY_CONTAINS(textOf(diagnosis), "Give the arena 36,672 bytes");
        }
    }

    void givesARangeWhereSeveralArenasPrintTheSame() {
        const auto range =
            diagnosisOf("Failed to allocate tail memory. Requested: 60, available 12, missing: 48")
                .comparison.arenaGiven.value();
        QVERIFY(range.least <= 1536_B && 1536_B <= range.most && range.most < 2048_B);
        const auto planner = diagnosisOf("Too many buffers (max is 2)").comparison.arenaGiven.value();
        QVERIFY(planner.least <= 4992_B && 4992_B <= planner.most && planner.most < planner.least + 48_B);
    }

    void trustsOnlyTheFirstFailure() {
        const Diagnosis diagnosis = diagnosisOf(
            "boot: mode (3) not supported\n"
            "Failed to allocate temp memory. Requested: 32, available 4, missing: 28\n"
            "tensorflow/lite/micro/kernels/conv_common.cc:110 output != nullptr was not true.\n"
            "Node CONV_2D (number 0) failed to prepare with status 1\n");
        QCOMPARE(diagnosis.log.failure.cause, FailureCause::ArenaTooSmall);
        QCOMPARE(diagnosis.log.failure.line, 2);
        QVERIFY(diagnosis.comparison.differences.empty());
    }

    void readsLinesWithStampsAndColoursAndCutShort() {
        using namespace std::string_view_literals;
        const DeviceLog log = parseDeviceLog(
            "\0\r\n\x1b[0;31m12:00:01.5 -> Failed to allocate tail memory. Requested: 60, available 4294967292, missing: 6"sv);
        QCOMPARE(log.failure.shortage.value().missing, 64_B);
        const DeviceLog cut = parseDeviceLog("Failed to resize buffer. Requested: 32768, available 34");
        QCOMPARE(cut.failure.cause, FailureCause::ArenaTooSmall);
        QVERIFY(!cut.failure.shortage);
        QVERIFY(!parseDeviceLog("Arena allocation head 327").recordedHead);
    }

    void listsAllOperatorsWhenOneIsMissing() {
        const QString text = textOf(diagnosisOf("Didn't find op for builtin opcode 'SOFTMAX'\n"));
        VERIFY_CONTAINS(text, "has not registered SOFTMAX");
        VERIFY_CONTAINS(text, "AddConv2D()");
        VERIFY_CONTAINS(textOf(diagnosisOf("Didn't find op for builtin opcode 'SVDF'\n")),
                        "names SVDF, which the model does not have");
    }

    void tellsARefusalThatThePlanDoesNotExpect() {
        const Diagnosis diagnosis = diagnosisOf(
            "Input type UINT8 (3) not supported.\nNode CONV_2D (number 0) failed to invoke with status 1\n");
        QCOMPARE(diagnosis.log.failure.cause, FailureCause::Refused);
        VERIFY_CONTAINS(textOf(diagnosis), "operator 0 (CONV_2D) refused");
        VERIFY_CONTAINS(textOf(diagnosis), "the plan expects it to run");
    }

    void suggestsTheDeviceThatExplainsARecording() {
        QVERIFY(diagnosisOf(recording).comparison.differences.empty());
        const Diagnosis diagnosis = diagnosisOf(recording, Cpu::Host);
        VERIFY_CONTAINS(textOf(diagnosis),
                        "'TfLiteEvalTensor data' has 408 bytes in the log, and 816 in the plan");
        VERIFY_CONTAINS(textOf(diagnosis), "--cpu cortex-m4");
        for (const Diagnosis::Suggestion& device : diagnosis.suggestions) {
            QCOMPARE(device.requiredBytes, 36672_B);
        }
    }

    /// Without TF_LITE_STATIC_MEMORY an operator's record has 44 bytes, not 32, and this model has 12.
    void suggestsTheSdkThatExplainsARecording() {
        const Diagnosis diagnosis = diagnosisOf("'NodeAndRegistration struct' used 528 bytes with\n");
        QCOMPARE(diagnosis.comparison.differences.size(), 1U);
        QVERIFY(!diagnosis.advisedBytes);
        std::set<Sdk> sdks;
        for (const Diagnosis::Suggestion& build : diagnosis.suggestions) {
            sdks.insert(build.device.sdk);
        }
        QCOMPARE(sdks, (std::set{Sdk::Arduino, Sdk::Zephyr41, Sdk::Zephyr44}));
        VERIFY_CONTAINS(textOf(diagnosis), "--cpu cortex-m4 --sdk zephyr-4.4 --kernels cmsis-nn");
    }

    void neverAdvisesTheSizeThatHasFailed() {
        std::vector<std::int32_t> widths(25, 1);
        widths[1] = 4096;
        const std::vector models{denseChain(widths)};
        const PlanOptions unnamed{.device = {.cpu = Cpu::CortexM4}};
        const PlanOptions zephyr{
            .device = {.cpu = Cpu::CortexM4, .kernels = KernelLibrary::CmsisNn, .sdk = Sdk::Zephyr44}};
        const Firmware upstream = diagnose(models, unnamed, "").firmware;
        const Bytes planned = upstream.requiredBytes;
        const Bytes head = upstream.plans.front()->totalBytes;
        const auto logOf = [&](Bytes missing) {
            return fmt::format("Failed to resize buffer. Requested: {}, available {}, missing: {}", head,
                               head - missing, missing);
        };
        // What Zephyr's build prints when it is given upstream's size.
        const Diagnosis nearly = diagnose(models, zephyr, logOf(16_B));
        const Bytes missing = nearly.comparison.arenaGiven.value().least + 16_B - planned;
        QVERIFY(missing > 0_B);
        const std::string log = logOf(missing);
        const Bytes needed = nearly.firmware.requiredBytes;

        const Diagnosis diagnosis = diagnose(models, unnamed, log);
        QVERIFY(diagnosis.comparison.differences.empty());
        QVERIFY(diagnosis.advisedBytes >= needed);
        QVERIFY(!textOf(diagnosis).contains(QString::fromStdString("Give the arena " + exactSize(planned))));
        VERIFY_CONTAINS(textOf(diagnosis), "prints just this when it has this plan's size");
        QVERIFY(diagnose(models, unnamed, "AllocateTensors() failed\n").advisedBytes >= needed);

        const Diagnosis named = diagnose(models, zephyr, log);
        QCOMPARE(named.comparison.arenaGiven.value().least, planned);
        QCOMPARE(named.advisedBytes, std::optional(needed));
        QVERIFY(named.suggestions.empty());
    }

    void namesABufferThatLiesElsewhere() {
        const auto differencesIn = [](const std::string& second) {
            const std::string log = "0 (id=0): size=16, offset=0, first_used=0 last_used=1\n" + second;
            return diagnose({denseChain({3, 7, 7})}, {}, log).comparison.differences;
        };
        QVERIFY(differencesIn("1 (id=1): size=32, offset=32, first_used=1 last_used=2\n").empty());
        QCOMPARE(differencesIn("1 (id=1): size=32, offset=48, first_used=1 last_used=2\n").at(0),
                 "Buffer 1 (t3) has 32 bytes at offset 48 in the log, and 32 at offset 32 in the plan");
        QCOMPARE(differencesIn("   0: 000..... (1k)\n").at(0), "The log lists 1 buffer, and the plan has 3");
    }

    void laysTicksAlongTheSteps() {
        const auto ticksIn = [](std::string_view log) {
            std::vector<std::int64_t> ticks;
            for (const auto& each : diagnose({denseResidual()}, {}, log).profile.ticksByStep) {
                ticks.push_back(each.value_or(-1));
            }
            return ticks;
        };
        // The log begins with the end of a run, and ends with the beginning of another.
        QCOMPARE(ticksIn("ADD took 9 ticks (0 ms).\nFULLY_CONNECTED took 9 ticks (0 ms).\n"
                         "FULLY_CONNECTED took 10 ticks (0 ms).\nFULLY_CONNECTED took 20 ticks (0 ms).\n"
                         "my_filter took 7 ticks (0 ms).\nADD took 30 ticks (0 ms).\n"
                         "FULLY_CONNECTED took 40 ticks (0 ms).\nFULLY_CONNECTED took 12 ticks (0 ms).\n"),
                 (std::vector<std::int64_t>{11, 20, 30, 40}));
        QCOMPARE(ticksIn("[1.5] 0,FULLY_CONNECTED,5\n[1.6] 1,FULLY_CONNECTED,6\n"),
                 (std::vector<std::int64_t>{5, 6, -1, -1}));
        const Profile sums =
            diagnose({denseResidual()}, {}, "\"Unique Tag\",\"Total ticks\"\nADD, 3\nFULLY_CONNECTED, 8\n")
                .profile;
        QVERIFY(sums.ticksByStep.empty());
        QCOMPARE(sums.ticksByType.at(0).ticks, 8);
    }

    void aFailureInTheFirmwaresOwnWordsIsAFailure() {
        for (const std::string line :
             {"AllocateTensors() failed", "E (312) app: Invoke failed.", "AllocateTensors returned 1",
              "ERR: Could not allocate tensors", "*** HardFault ***",
              "Model provided is schema version 2 not equal to supported version 3."}) {
            const Diagnosis diagnosis = diagnosisOf(std::string(recording) + line + "\n");
            QCOMPARE(diagnosis.log.failure.cause, FailureCause::Unknown);
            QCOMPARE(diagnosis.log.failure.text, line);
            VERIFY_CONTAINS(textOf(diagnosis), "needs an arena of 36,672 bytes");
        }
        for (const char* line :
             {"default settings", "3 passed, 0 failed", "mean error: 0.01", "Invoke returned 0"}) {
            VERIFY_CONTAINS(textOf(diagnosisOf(std::string(recording) + line)), "no failure");
        }
        QVERIFY(!textOf(diagnosisOf("hello\n")).contains("no failure"));
    }

    void aCauseOutweighsAnEarlierAlarm() {
        QCOMPARE(parseDeviceLog("wifi failed\nAllocateTensors() failed\nabort\n").failure.line, 2);
        const DeviceLog log =
            parseDeviceLog("wifi failed\nFailed to allocate memory for tensor_info, 96 bytes required\n");
        QCOMPARE(log.failure.cause, FailureCause::ArenaTooSmall);
    }

    void explainsTheLinesThatAskForResourceVariables() {
        for (const char* log :
             {"VAR_HANDLE requires resource variables. Please create ResourceVariables and pass it to the "
              "interpreter.\nNode VAR_HANDLE (number 0) failed to prepare with status 1\n",
              "Failed to allocate resource variable. Maximum resource variable count (1) reached.\n"}) {
            const Diagnosis diagnosis = diagnose({modelWithVariables(3)}, {}, log);
            QCOMPARE(diagnosis.log.failure.cause, FailureCause::MissingVariables);
            QVERIFY(diagnosis.comparison.differences.empty());
            VERIFY_CONTAINS(textOf(diagnosis), "MicroResourceVariables::Create(allocator, 3)");
            VERIFY_CONTAINS(textOf(diagnosisOf(log)), "which the model does not have");
        }
    }

    /// 37,008 bytes hold either model alone. This line was not recorded: the two tails take 5,152 by then.
    void findsTheModelThatASharedArenaHadNoRoomFor() {
        const ModelPtr model = loadModel(sourcePath("sample_models/int8.tflite"));
        const ModelPtr other = loadModel(sourcePath("sample_models/chain.circle"));
        const PlanOptions options{
            .device = {.cpu = Cpu::CortexM4, .kernels = KernelLibrary::CmsisNn, .sdk = Sdk::Upstream}};
        const std::string log = "Failed to resize buffer. Requested: 32768, available 31856, missing: 912";
        const Diagnosis diagnosis = diagnose({other, model}, options, log);
        QVERIFY(diagnosis.comparison.differences.empty());
        QCOMPARE(diagnosis.comparison.failedModel, std::optional<std::size_t>(1));
        QCOMPARE(diagnosis.comparison.arenaGiven.value().least, 37008_B);
        VERIFY_CONTAINS(textOf(diagnosis), "Give the arena 38,064 bytes");
        // Either of two equal heads can have printed it.
        QVERIFY(!diagnose({model, model}, options, log).comparison.failedModel);
        QVERIFY(diagnose({model, other}, options, recording).comparison.differences.empty());
    }

    void saysSoIfALogHasNothingToRead() {
        VERIFY_CONTAINS(textOf(diagnosisOf("hello\n")), "No line of it is one of TFLite Micro's");
        VERIFY_CONTAINS(
            errorOf([] { diagnose({denseResidual()}, {.runtime = {.name = Runtime::Ideal}}, ""); }),
            "only those of onert and tflm");
    }
};

const Suite<DiagnoseTest> diagnoseTest;

}  // namespace arenascope::testing

#include "diagnose_test.moc"
