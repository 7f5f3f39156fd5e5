#include "core/planning/checking/kernel_overlaps.h"

#include "core/model_file/building/network.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/random_network.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class KernelOverlapsTest : public QObject {
    Q_OBJECT

    static PlanOptions on(std::optional<Cpu> cpu, bool overlap = false) {
        return {.runtime = {.overlap = overlap}, .device = {.cpu = cpu}};
    }

    /// The distance of one convolution on each of host, Cortex-M4, Cortex-M55 and ESP32-S3; "-" for none.
    static std::string distances(OpCode code, const Shape& input, const Shape& filter,
                                 ElementType type = ElementType::Int8) {
        Network net(1);
        net.weighted("layer", code, net.input(input, type), filter, code == OpCode::CONV_2D ? 0 : 3, {});
        const Graph& graph = net.builder.graph();
        std::string text;
        for (const Cpu cpu : {Cpu::Host, Cpu::CortexM4, Cpu::CortexM55, Cpu::Esp32S3}) {
            const auto distance =
                overlapRulesOf(usualDevice(cpu)).distance(operandsOf(graph, graph.operators.back()), 0);
            text += distance ? fmt::format("{} ", *distance) : "- ";
        }
        return text;
    }

    static ModelPtr pointwiseChain() {
        Network net(1);
        const TensorIndex input = net.input({1, 24, 24, 16}, ElementType::Int8);
        net.builder.output(net.conv(net.conv(input, 16, 1), 16, 1));
        return net.builder.build(ModelFormat::Tflite);
    }

private slots:
    void eachLibraryHasItsOwnDistances() {
        using enum OpCode;
        QCOMPARE(distances(CONV_2D, {1, 8, 8, 4}, {4, 3, 3, 4}), "64 64 64 - ");
        QCOMPARE(distances(CONV_2D, {1, 8, 8, 4}, {4, 1, 1, 4}), "32 - 32 - ");
        QCOMPARE(distances(CONV_2D, {1, 8, 8, 4}, {4, 1, 1, 4}, ElementType::Float32), "128 128 128 - ");
        QCOMPARE(distances(CONV_2D, {1, 8, 2, 4}, {4, 1, 1, 4}), "8 - 16 - ");
        QCOMPARE(distances(CONV_2D, {1, 8, 8, 4}, {4, 3, 3, 2}), "64 - - - ");
        QCOMPARE(distances(DEPTHWISE_CONV_2D, {1, 4, 1, 124}, {1, 3, 3, 124}), "248 248 248 - ");
        QCOMPARE(distances(DEPTHWISE_CONV_2D, {1, 4, 1, 125}, {1, 3, 3, 125}), "250 250 - - ");
    }

    void aFileIsJudgedByTheKernelsOfTheChosenDevice() {
        const ModelPtr forHost = optimized(pointwiseChain(), on(Cpu::Host, true)).model;
        QCOMPARE(errorKinds(*planModel(forHost, on(Cpu::CortexM55))), "");
        PlanOptions reference = on(Cpu::CortexM4);
        reference.device.kernels = KernelLibrary::Reference;
        QCOMPARE(errorKinds(*planModel(forHost, reference)), "");

        const PlanPtr onM4 = planModel(forHost, on(Cpu::CortexM4));
        QVERIFY(onM4->hasErrors());
        VERIFY_CONTAINS(onM4->findings.front().message.c_str(), "wrong results on CMSIS-NN without Helium");
        VERIFY_CONTAINS(onM4->findings.front().message.c_str(), "arenascope optimize");
        Execution execution(onM4, {.check = true});
        execution.run();
        QVERIFY(!execution.faults().empty());

        QCOMPARE(errorKinds(*optimized(forHost, on(Cpu::CortexM4)).plan), "");
    }

    void aFileForTheHostSaysWhereItGoesWrong() {
        const Rewrite written = optimized(pointwiseChain(), on(Cpu::Host, true));
        const std::string warnings = fmt::to_string(fmt::join(written.verification.get().warnings, "\n"));
        VERIFY_CONTAINS(warnings.c_str(), "wrong results on CMSIS-NN without Helium (cortex-m0, ");
        VERIFY_CONTAINS(warnings.c_str(), "not known to be safe on ESP-NN (esp32, esp32-s3, ");
        QVERIFY(warnings.find("m85") == std::string::npos);

        const Finding opened = overlapFinding(*planModel(written.model, {})).value();
        QVERIFY(opened.level == Level::Warning);
        VERIFY_CONTAINS(opened.message.c_str(), "cortex-m4");
    }

    void withoutADeviceOptimizeWarnsWhereThePlanNeedsMore() {
        int losses = 0;
        for (std::uint32_t seed = 0; seed < 16; ++seed) {
            const ModelPtr model = randomNetwork(seed);
            const Rewrite result = optimized(model, {});
            const bool loses = planModel(result.model, on(Cpu::CortexM55))->requiredBytes >
                               planModel(model, on(Cpu::CortexM55))->requiredBytes;
            QCOMPARE(
                QString::fromStdString(fmt::to_string(fmt::join(result.verification.get().warnings, " ")))
                    .contains("On cortex-m55"),
                loses);
            losses += loses ? 1 : 0;

            const Rewrite forIt = optimized(model, on(Cpu::CortexM55));
            QVERIFY(forIt.model == model ||
                    forIt.plan->requiredBytes < planModel(model, on(Cpu::CortexM55))->requiredBytes);
        }
        QVERIFY(losses > 0);
    }

    void aPlanForADeviceIsSoundThere() {
        int overlapping = 0;
        for (std::uint32_t seed = 0; seed < 24; ++seed) {
            const Cpu cpu = commonCpus[seed / 4 % commonCpus.size()];
            const Rewrite result = optimized(randomNetwork(seed), on(cpu, true));
            const PlanPtr& plan = result.plan;
            QCOMPARE(errorKinds(*plan), errorKinds(*planModel(randomNetwork(seed), on(cpu))));
            const bool overlaps = std::ranges::any_of(plan->overlaps, &BufferId::valid);
            QVERIFY(!overlaps || cpu != Cpu::Esp32S3);
            overlapping += overlaps ? 1 : 0;
        }
        QCOMPARE_GE(overlapping, 8);
    }
};

const Suite<KernelOverlapsTest> kernelOverlapsTest;

}  // namespace arenascope::testing

#include "kernel_overlaps_test.moc"
