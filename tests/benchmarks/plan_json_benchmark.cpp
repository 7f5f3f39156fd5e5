#include <benchmark/benchmark.h>

#include "core/formats/plan_json.h"
#include "core/planning/search/plan_model.h"
#include "tests/support/random_graph.h"

namespace arenascope {
namespace {

PlanPtr generatedPlan(const benchmark::State& state) {
    return planModel(testing::randomGraph(1, static_cast<int>(state.range(0))),
                     {.runtime = {.name = Runtime::Tflm}});
}

void savingAPlan(benchmark::State& state) {
    const PlanPtr plan = generatedPlan(state);
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(planJson(*plan));
    }
}

void loadingAPlan(benchmark::State& state) {
    const std::string json = planJson(*generatedPlan(state));
    while (state.KeepRunning()) {
        benchmark::DoNotOptimize(parsePlan(json));
    }
}

BENCHMARK(savingAPlan)->RangeMultiplier(10)->Range(1'000, 100'000)->Unit(benchmark::kMillisecond);
BENCHMARK(loadingAPlan)->RangeMultiplier(10)->Range(1'000, 100'000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace arenascope
