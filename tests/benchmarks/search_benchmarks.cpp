// How the searches grow with the graph: the time for each operator should stay about the same.

#include <benchmark/benchmark.h>

#include "core/planning/search/operator_order.h"
#include "core/planning/search/plan_model.h"
#include "core/planning/search/recompute_search.h"
#include "tests/support/random_graph.h"

namespace arenascope::testing {
namespace {

template <typename Search>
void measureSearch(benchmark::State& state, const Search& search) {
    const ModelPtr model = randomGraph(1, static_cast<int>(state.range(0)));
    for ([[maybe_unused]] const auto round : state) {
        benchmark::DoNotOptimize(search(model));
    }
    state.SetItemsProcessed(state.iterations() * state.range(0));
}

void searchOrder(benchmark::State& state) {
    measureSearch(state, [](const ModelPtr& model) {
        return lowestPeakOrder(orderProblemOf(model->graphs[mainGraph], {.inPlace = true}));
    });
}

void searchRecomputation(benchmark::State& state) {
    measureSearch(state, [](const ModelPtr& model) { return RecomputeSearch(*model, {}, {}).lowest(); });
}

void searchWholeIdealPlan(benchmark::State& state) {
    measureSearch(
        state, [](const ModelPtr& model) { return planModel(model, {.runtime = {.name = Runtime::Ideal}}); });
}

void growingGraphs(benchmark::internal::Benchmark* family) {
    family->RangeMultiplier(10)->Range(1000, 100'000)->Unit(benchmark::kMillisecond);
}

BENCHMARK(searchOrder)->Apply(growingGraphs);
BENCHMARK(searchRecomputation)->Apply(growingGraphs);
BENCHMARK(searchWholeIdealPlan)->Apply(growingGraphs);

}  // namespace
}  // namespace arenascope::testing
