#include "core/devices/known_devices.h"
#include "core/model_file/building/network.h"
#include "core/model_file/model_reader.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/checking/kernel_overlaps.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"
#include "core/rewrite/place/offline_placement.h"
#include "tests/support/random_graph.h"
#include "tests/support/random_network.h"
#include "tests/support/rewrites.h"
#include "tests/support/runs.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

/// What we write is right on devices that the user did not name.
class PortableFilesTest : public QObject {
    Q_OBJECT

    static PlanPtr planOn(const Device& device, const ModelPtr& model) {
        return planModel(model, {.device = DeviceOptions::of(device)});
    }

    /// No other buffer has any of its bytes, at any time.
    static bool keepsItsInput(const Plan& plan) {
        const Schedule& schedule = plan.schedule;
        const BufferId input = schedule.routines[schedule.passes.front()].inputs[0];
        const auto liesOnInput = [&](BufferId id, const Buffer& buffer) {
            return id != input && buffer.arena.valid() &&
                   std::ranges::count(buffer.shares, Share::View, &Share::kind) == 0 && buffer.size > 0_B &&
                   plan.offsets[id] < plan.offsets[input] + schedule.buffers[input].size &&
                   plan.offsets[input] < plan.offsets[id] + buffer.size;
        };
        return buffersWhere(schedule, liesOnInput).empty();
    }

    /// With a filter of one row, a strip of one row is what Helium's faulty kernel takes.
    static ModelPtr wideThenStrided() {
        Network net(5);
        const TensorIndex wide = net.conv(net.input({1, 24, 32, 2}, ElementType::Int8), 48, 1);
        net.builder.output(net.weighted("conv", OpCode::CONV_2D, wide, {2, 1, 5, 48}, 0, {.strideWidth = 2}));
        return net.builder.build(ModelFormat::Tflite);
    }

private slots:
    void overlapsGoWhenNoDeviceIsNamed() {
        int unsafeForHost = 0;
        for (std::uint32_t seed = 0; seed < 24; ++seed) {
            const ModelPtr original = randomNetwork(seed);
            const Rewrite forHost =
                optimized(original, {.runtime = {.overlap = true}, .device = {.cpu = Cpu::Host}});
            const ModelPtr mended = optimized(forHost.model, {}).model;
            for (const Device& device : knownDevices()) {
                const bool wasRight = !planOn(device, original)->hasErrors();
                QCOMPARE(!planOn(device, mended)->hasErrors(), wasRight);
            }
            unsafeForHost += overlapHazards(*forHost.plan).empty() ? 0 : 1;
        }
        QCOMPARE_GE(unsafeForHost, 3);
    }

    void inputsAreKeptOnEveryDevice() {
        int needsTheCare = 0;
        for (std::uint32_t seed = 0; seed < 12; ++seed) {
            const ModelPtr original = randomNetwork(seed);
            const ModelPtr kept = optimized(original, {.runtime = {.keepInput = true}}).model;
            const ModelPtr forHost =
                optimized(original, {.runtime = {.keepInput = true}, .device = {.cpu = Cpu::Host}}).model;
            for (const Device& device : knownDevices()) {
                QVERIFY(keepsItsInput(*planOn(device, kept)));
                QCOMPARE(findingsText(*planOn(device, kept), FindingKind::InputOverwritten), "");
                const PlanPtr elsewhere = planOn(device, forHost);
                QCOMPARE(findingsText(*elsewhere, FindingKind::InputOverwritten).isEmpty(),
                         keepsItsInput(*elsewhere));
                needsTheCare += keepsItsInput(*elsewhere) ? 0 : 1;
            }
        }
        QCOMPARE_GE(needsTheCare, 3);
    }

    void tilingKeepsClearOfFaultyKernels() {
        const Rewrites front = findRewrites(
            wideThenStrided(), {.runtime = {.keepInput = true}, .device = {.cpu = Cpu::CortexM4}},
            {.tile = true, .effort = 0.02});
        QVERIFY(front.choices.back().tiled != Tiled::No);
        for (const Rewrite& point : front.choices) {
            QVERIFY(keepsItsInput(*point.plan));
            for (const Device& device : knownDevices()) {
                QVERIFY(!planOn(device, point.model)->hasErrors());
            }
        }
    }

    void tiledFilesRunUnderEverySdkThatRanTheOriginal() {
        const ModelPtr original = sampleModel("int8.tflite");
        const Rewrites front = findRewrites(original, {}, {.tile = true, .effort = 0.05});
        QCOMPARE_GE(front.choices.size(), 2U);
        for (const Device& device : knownDevices()) {
            for (const Rewrite& point : front.choices) {
                QVERIFY(planOn(device, original)->hasErrors() || !planOn(device, point.model)->hasErrors());
            }
        }
    }

    void reorderingForAnotherRuntimeDropsTheOfflinePlan() {
        int dropped = 0;
        for (std::uint32_t seed = 0; seed < 8; ++seed) {
            const ModelPtr original = randomGraph(seed, 24, ModelFormat::Tflite);
            const PlanOptions host{.device = {.cpu = Cpu::Host}};
            const Rewrite result =
                optimized(withOfflinePlan(original, host), {.runtime = {.name = Runtime::Onert}});
            QVERIFY(!planModel(result.model, host)->hasErrors());
            const bool isDropped = !result.model->metadata.contains(offlinePlanName);
            QCOMPARE(!result.changes.empty() && result.changes.back().starts_with("Dropped its offline plan"),
                     isDropped);
            dropped += isDropped ? 1 : 0;
        }
        QCOMPARE_GE(dropped, 1);
    }
};

const Suite<PortableFilesTest> portableFilesTest;

}  // namespace arenascope::testing

#include "portable_files_test.moc"
