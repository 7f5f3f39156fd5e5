#include <QCoreApplication>
#include <QKeyEvent>
#include <benchmark/benchmark.h>
#include <random>

#include "app/views/graph/graph_view.h"
#include "app/views/graph/training_scene.h"
#include "app/views/timeline/timeline_view.h"
#include "core/planning/plan.h"
#include "core/planning/search/plan_model.h"
#include "tests/benchmarks/benchmark_models.h"

namespace arenascope::testing {
namespace {

/// Buffers of random lifetimes, one after the other in each of 500 bands of addresses.
PlanPtr crowdedPlan(std::int32_t count) {
    constexpr std::int32_t bands = 500;
    constexpr std::int32_t meanLifetime = 10;
    constexpr Bytes bandHeight{4096};
    std::mt19937 random(1);
    Schedule schedule;
    Offsets offsets;
    const ArenaIndex arena = schedule.arenas.add({.name = "arena"});
    std::vector<StepIndex> freeFrom(bands, StepIndex(0));
    for (std::int32_t id = 0; id < count; ++id) {
        StepIndex& first = freeFrom[static_cast<std::size_t>(id % bands)];
        const StepIndex last = first + static_cast<std::int32_t>(random() % (2 * meanLifetime));
        schedule.buffers.add({.key = fmt::format("t{}", id),
                              .size = bandHeight - Bytes(random() % 2048),
                              .arena = arena,
                              .first = std::exchange(first, last + 1),
                              .last = last});
        offsets.ofBuffers.add(bandHeight * (id % bands));
    }
    schedule.steps.resize(static_cast<std::size_t>(std::ranges::max(freeFrom).value));
    schedule.arenas[arena].events = eventsFromLifetimes(schedule, arena);
    return makePlan(std::move(schedule), std::move(offsets));
}

/// One iteration is a frame of the real widget. The frames zoom from the whole plan in to single buffers, and
/// pan as they go. `slowest_ms` is the mean time of the frame that costs most.
void panAndZoom(benchmark::State& state) {
    constexpr std::size_t frames = 24;
    Selection selection;
    TimelineView view(selection);
    view.resize(1600, 960);
    view.setScene(std::make_shared<TimelineScene>(crowdedPlan(static_cast<std::int32_t>(state.range(0)))));
    QImage screen(view.size(), QImage::Format_RGB32);
    view.render(&screen);
    std::array<std::clock_t, frames> spent{};
    std::size_t frame = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const std::clock_t start = std::clock();
        if (frame % frames == 0) {
            view.fit();
        } else {
            view.zoom(1.25, 1.25, {700, 500});
            const Region shown = view.viewport();
            view.setViewport({shown.time.shifted(shown.time.length() / 20), shown.address});
        }
        view.render(&screen);
        spent[frame++ % frames] += std::clock() - start;
    }
    const double rounds = static_cast<double>(frame) / frames;
    state.counters["slowest_ms"] =
        1000.0 * static_cast<double>(std::ranges::max(spent)) / CLOCKS_PER_SEC / rounds;
}

/// `open_ms` plans the training and lays out both views. A frame draws both at another step, and the graph at
/// another zoom.
void trainingViews(benchmark::State& state, const ModelPtr& model) {
    const auto milliseconds = [](std::clock_t ticks) {
        return 1000.0 * static_cast<double>(ticks) / CLOCKS_PER_SEC;
    };
    Selection selection;
    TimelineView timeline(selection);
    GraphView graph("Training graph", selection);
    timeline.resize(1000, 400);
    graph.resize(1000, 400);
    const std::clock_t opening = std::clock();
    const PlanPtr plan = planModel(model, {.training = {.mode = Mode::Training}});
    timeline.setScene(std::make_shared<TimelineScene>(plan));
    graph.setScene(std::make_shared<GraphScene>(trainingSceneOf(plan)));
    QImage screen(graph.size(), QImage::Format_RGB32);
    graph.render(&screen);
    timeline.render(&screen);
    state.counters["open_ms"] = milliseconds(std::clock() - opening);
    constexpr std::array keys{Qt::Key_F, Qt::Key_W, Qt::Key_W, Qt::Key_W,
                              Qt::Key_W, Qt::Key_W, Qt::Key_W, Qt::Key_D};
    std::array<std::clock_t, keys.size()> spent{};
    std::size_t frame = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const std::clock_t start = std::clock();
        QKeyEvent key(QEvent::KeyPress, keys.at(frame % keys.size()), {});
        QCoreApplication::sendEvent(&graph, &key);
        selection.setStep(StepIndex(frame * 7 % plan->schedule.steps.size()));
        graph.render(&screen);
        timeline.render(&screen);
        spent.at(frame++ % keys.size()) += std::clock() - start;
    }
    state.counters["slowest_ms"] =
        milliseconds(std::ranges::max(spent)) * keys.size() / static_cast<double>(frame);
}

const bool trainingViewsRegistered = benchmarkEachModel("TrainingViews", trainingViews);

BENCHMARK(panAndZoom)
    ->RangeMultiplier(10)
    ->Range(1000, 1'000'000)
    ->Iterations(120)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace arenascope::testing
