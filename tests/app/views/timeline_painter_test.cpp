#include "app/views/timeline/timeline_painter.h"

#include "app/views/role_colors.h"
#include "app/views/timeline/gestures.h"
#include "app/views/timeline/memory_ranges.h"
#include "core/formats/buffer_csv.h"
#include "core/model_file/building/model_builder.h"
#include "core/planning/placement.h"
#include "core/planning/search/plan_model.h"
#include "core/workflows/open_plan.h"
#include "tests/support/program.h"
#include "tests/support/test_main.h"

namespace arenascope::testing {

class TimelinePainterTest : public QObject {
    Q_OBJECT

    /// A painted timeline, whose pixels are found by step and address.
    struct Painted {
        explicit Painted(const PlanPtr& plan, const TimelineOverlay& overlay = {})
            : scene(plan), layout(image.rect(), scene) {
            image.fill(lightTheme().page);
            QPainter painter(&image);
            paintTimeline(painter, lightTheme(), layout, scene, scene.time, overlay);
        }

        /// `height` runs from 0 at the buffer's bottom to 1 at its top.
        [[nodiscard]] QColor colorIn(BufferId buffer, double time, double height) const {
            const Interval address = scene.regionOf(buffer)->address;
            const PlotScale scale = layout.rowOf(scene.trackOf(buffer))->scale(scene.time);
            return image.pixelColor(
                QPointF(scale.xOf(time), scale.yOf(address.begin + height * address.length())).toPoint());
        }

        QImage image{1200, 700, QImage::Format_RGB32};
        TimelineScene scene;
        TimelineLayout layout;
    };

    static PlanPtr samplePlan(const char* name, const PlanOptions& options = {}) {
        return openPlan(sourcePath("sample_models") / name, options).plan;
    }

private slots:
    void paintsUsesSolidAndWaitingPale() {
        const PlanPtr plan = samplePlan("residual.circle");
        const BufferId shortcut = plan->schedule.steps[StepIndex(0)].bufferAt(Port::Output);
        QVERIFY(!std::ranges::binary_search(plan->uses[shortcut], StepIndex(2)));
        const Painted painted(plan);
        const QColor solid = colorOf(Role::Activation);
        QCOMPARE(painted.colorIn(shortcut, 1.5, 0.2), solid);
        QVERIFY(painted.colorIn(shortcut, 2.5, 0.2).lightness() > solid.lightness() + 40);
        QVERIFY(painted.colorIn(shortcut, 2.5, 0.2) != lightTheme().page);

        const Painted without(plan, {.shown = [&](BufferId buffer) { return buffer != shortcut; }});
        QCOMPARE(without.colorIn(shortcut, 1.5, 0.2), lightTheme().page);
    }

    void leavesAGapBetweenAnOutputAndTheInputThatItOverlaps() {
        ModelBuilder builder;
        builder.output(builder.apply(OpCode::MAX_POOL_2D, {builder.input({1, 8, 8, 4})},
                                     {.present = true, .filterHeight = 3, .filterWidth = 3}));
        const Painted painted(
            planModel(builder.build(), {.runtime = {.name = Runtime::Ideal, .overlap = true}}));
        QCOMPARE(painted.scene.grownInto.size(), 1);
        const auto [input, output] = *painted.scene.grownInto.begin();
        QCOMPARE(painted.colorIn(input, 0.1, 0.3), colorOf(Role::Input));
        QCOMPARE(painted.colorIn(output, 0.9, 0.7), colorOf(Role::Output));
        QVERIFY(painted.colorIn(output, 0.5, 0.56).lightness() > 220);
    }

    void printsNoLabelOverAnother() {
        const auto stacked = [](const std::string& first, const std::string& second) {
            const std::string list = "id,lower,upper,size\n" + first + ",0,1,64\n" + second + ",0,1,64\n";
            Offsets zeros;
            zeros.ofBuffers.add(0_B);
            zeros.ofBuffers.add(0_B);
            return Painted(makePlan(BufferCsv(list, "stacked.csv").schedule(), zeros)).image;
        };
        const bool showsFirst = stacked("one", "two") != stacked("six", "two");
        const bool showsSecond = stacked("one", "two") != stacked("one", "six");
        QVERIFY(showsFirst != showsSecond);
    }

    void fillsADynamicBufferInOnceItsSizeIsKnown() {
        Schedule schedule = samplePlan("chain.circle")->schedule;
        const BufferId dynamic = schedule.buffers.add(
            {.key = "d", .storage = Storage::Dynamic, .first = StepIndex(1), .last = StepIndex(2)});
        const PlanPtr plan = placeSchedule(std::move(schedule));
        QVERIFY(Painted(plan).colorIn(dynamic, 2, 0.5).lightness() > 240);
        QVERIFY(Painted(plan, {.dynamicSizes = {{dynamic, 64_B}}}).colorIn(dynamic, 2, 0.5).lightness() <
                225);
    }

    void paintsEveryBufferOfACrowd() {
        std::string list = "id,lower,upper,size\n";
        for (int id = 0; id < 3000; ++id) {
            list += fmt::format("{},{},{},{}\n", id, id / 50 * 2, id / 50 * 2 + 1, 64);
        }
        const Painted painted(placeSchedule(BufferCsv(list, "crowd.csv").schedule()));
        for (const BufferId id : painted.scene.plan->schedule.buffers.indexes()) {
            const QColor color = painted.colorIn(id, painted.scene.timeOf(id).middle(), 0.6);
            QVERIFY(color.blue() > color.red() + 40);
        }
    }

    void measuresWholeStepsAndBytes() {
        const TimelineScene scene(samplePlan("chain.circle", {.runtime = {.name = Runtime::Ideal}}));
        const PlotScale scale({{0, 4}, {0, 4096}}, {0, 0, 400, 256});
        QCOMPARE(measureMark(scene, TrackIndex(0), scale, {150, 256}, {210, 128}).label, "2 steps × 2.0 KiB");
    }

    void tellsStaleBytesFromFreeOnes() {
        const TimelineScene scene(
            samplePlan("residual.circle", {.runtime = {.name = Runtime::Ideal, .planner = Planner::Bump}}));
        Execution execution(scene.plan, {.check = true});
        execution.runTo(StepIndex(2));
        std::set<MemoryRange::State> states;
        Bytes end;
        for (const MemoryRange& range :
             memoryRangesOf(scene, ArenaIndex(0), StepIndex(2), execution.writtenRanges(ArenaIndex(0)))) {
            QCOMPARE(range.begin, std::exchange(end, range.end));
            states.insert(range.state);
        }
        QCOMPARE(end, scene.plan->totalBytes);
        QCOMPARE(states, (std::set{MemoryRange::Free, MemoryRange::Stale, MemoryRange::Waiting,
                                   MemoryRange::Read, MemoryRange::Written}));
    }
};

const Suite<TimelinePainterTest> timelinePainterTest;

}  // namespace arenascope::testing

#include "timeline_painter_test.moc"
