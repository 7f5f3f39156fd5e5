// The figures here were measured on the real TFLite Micro, as docs/runtimes.md describes: each is the least
// multiple of 16 bytes in which AllocateTensors succeeded. They must be measured again if a model changes.

#include "core/planning/search/plan_model.h"
#include "tests/support/random_network.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class MeasuredArenasTest : public QObject {
    Q_OBJECT

    /// On the host, a Cortex-M4 and a Cortex-M55.
    using Arenas = std::array<std::int64_t, 3>;

    static std::string textOf(const Arenas& arenas) { return fmt::to_string(fmt::join(arenas, " ")); }

    static std::string predictedFor(const ModelPtr& model) {
        const auto on = [&](Cpu cpu) {
            return planModel(model, {.runtime = {.name = Runtime::Tflm}, .device = {.cpu = cpu}})
                ->requiredBytes.value;
        };
        return textOf({on(Cpu::Host), on(Cpu::CortexM4), on(Cpu::CortexM55)});
    }

private slots:
    void theSampleModelsNeedWhatTheRealRuntimeNeeds() {
        const std::map<std::string, Arenas> measured{
            {"branching.circle", {86032, 84032, 84032}}, {"chain.circle", {27904, 26848, 26848}},
            {"int8.tflite", {37824, 36672, 36704}},      {"residual.circle", {27936, 26368, 26368}},
            {"shapes.circle", {7696, 6944, 6944}},
        };
        for (const auto& [name, arenas] : measured) {
            QCOMPARE(predictedFor(sampleModel(name)), textOf(arenas));
        }
    }

    void theSampleModelsNeedWhatTheRealSdksNeed() {
        // On a Cortex-M4: Arduino's library, Zephyr 4.4's module, and that module with CMSIS-NN.
        const std::map<std::string, Arenas> measured{
            {"branching.circle", {84208, 85056, 84256}}, {"chain.circle", {26960, 27232, 27008}},
            {"int8.tflite", {36848, 36832, 36880}},      {"residual.circle", {26528, 27104, 26560}},
            {"shapes.circle", {7072, 7184, 7088}},
        };
        for (const auto& [name, arenas] : measured) {
            const auto under = [model = sampleModel(name)](Sdk sdk, KernelLibrary kernels) {
                const DeviceOptions device{.cpu = Cpu::CortexM4, .kernels = kernels, .sdk = sdk};
                return planModel(model, {.runtime = {.name = Runtime::Tflm}, .device = device})
                    ->requiredBytes.value;
            };
            using enum KernelLibrary;
            QCOMPARE(textOf({under(Sdk::Arduino, CmsisNn), under(Sdk::Zephyr44, Reference),
                             under(Sdk::Zephyr44, CmsisNn)}),
                     textOf(arenas));
        }
    }

    void randomNetworksNeedWhatTheRealRuntimeNeeds() {
        const std::map<std::uint32_t, Arenas> measuredBySeed{
            {0, {7456, 6592, 10640}},    {1, {11264, 14544, 14592}},  {2, {8784, 7280, 11440}},
            {3, {9536, 7456, 7456}},     {4, {8560, 7744, 7808}},     {5, {8848, 7904, 12368}},
            {6, {5328, 4560, 8464}},     {7, {14080, 11360, 11360}},  {8, {5600, 4544, 7200}},
            {9, {9856, 11600, 11680}},   {10, {3472, 2688, 6384}},    {11, {9024, 5392, 5392}},
            {12, {4240, 3488, 6544}},    {13, {16528, 15856, 15088}}, {14, {11328, 10352, 10352}},
            {15, {18912, 13440, 13440}}, {16, {7776, 6880, 6880}},    {17, {8848, 9680, 12272}},
            {18, {2448, 2048, 3296}},    {19, {45712, 44736, 44736}}, {20, {18448, 16960, 17232}},
            {21, {12752, 11600, 11632}}, {22, {17232, 16032, 18480}}, {23, {7376, 5280, 5280}},
        };
        for (const auto& [seed, arenas] : measuredBySeed) {
            QCOMPARE(predictedFor(randomNetwork(seed)), textOf(arenas));
        }
    }
};

const Suite<MeasuredArenasTest> measuredArenasTest;

}  // namespace arenascope::testing

#include "measured_arenas_test.moc"
