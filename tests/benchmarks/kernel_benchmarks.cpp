#include <fstream>
#include <malloc.h>

#include "core/execution/execution.h"
#include "core/planning/search/plan_model.h"
#include "tests/benchmarks/benchmark_models.h"
#include "tests/support/portable_convolution.h"

namespace arenascope::testing {
namespace {

PlanPtr idealPlanOf(const ModelPtr& model, Mode mode, Optimizer optimizer = Optimizer::Sgd,
                    std::int32_t batch = 1) {
    if (mode == Mode::Inference) {
        return planModel(model, {.runtime = {.name = Runtime::Ideal}});
    }
    return planModel(model, {.shapes = {.batch = batch},
                             .runtime = {.name = Runtime::Ideal},
                             .training = {.mode = mode, .optimizer = optimizer}});
}

/// The convolutions alone by the portable kernels, over the whole forward pass.
void plainLoopsOverForward(benchmark::State& state, const ModelPtr& model) {
    Execution execution(idealPlanOf(model, Mode::Inference));
    const Graph& graph = execution.plan().schedule.model->graphs[mainGraph];
    std::vector<std::function<void()>> convolutions;
    for (const Operator& op : graph.operators) {
        if (op.code == OpCode::CONV_2D || op.code == OpCode::DEPTHWISE_CONV_2D) {
            const Operands operands = operandsOf(graph, op);
            convolutions.emplace_back([plain = std::make_shared<PortableConvolution>(
                                           operands, std::vector<double>(operands.input(1).elements(), 1)),
                                       input = std::vector<float>(operands.input().elements(), 1)] {
                benchmark::DoNotOptimize(plain->run(input).front());
            });
        }
    }
    require(!convolutions.empty(), "the model has no convolution");
    const auto runLoops = [&] { std::ranges::for_each(convolutions, [](const auto& run) { run(); }); };
    compareCpuTimes(state, "loops", runLoops, "forward", [&] { execution.run(); });
}

void checkedOverPlain(benchmark::State& state, const ModelPtr& model) {
    const PlanPtr plan = idealPlanOf(model, Mode::Inference);
    Execution checked(plan, {.check = true});
    Execution plain(plan);
    compareCpuTimes(
        state, "checked", [&] { checked.run(); }, "plain", [&] { plain.run(); });
}

/// With a rate of 0 every step does the same work, and random targets cannot drive the weights to NaN.
constexpr ExecutionOptions standingStill{.hyperparameters = {.learningRate = 0}};

template <Optimizer Chosen>
void trainingOverForward(benchmark::State& state, const ModelPtr& model) {
    Execution training(idealPlanOf(model, Mode::Training, Chosen), standingStill);
    Execution inference(idealPlanOf(model, Mode::Inference));
    compareCpuTimes(
        state, "step", [&] { training.train(); }, "forward", [&] { inference.run(); });
}

/// A line of /proc/self/status, such as "VmRSS:".
double residentKibibytes(const std::string& field) {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != field) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes;
}

/// How far the process's peak of resident memory rises while it trains with Adam on batches of 8.
void trainingMemory(benchmark::State& state, const ModelPtr& model) {
    const PlanPtr plan = idealPlanOf(model, Mode::Training, Optimizer::Adam, 8);
    double added = 0;
    while (state.KeepRunning()) {
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << "5";  // Starts the peak afresh.
        const double before = residentKibibytes("VmRSS:");
        Execution execution(plan, standingStill);
        for (int step = 0; step < 3; ++step) {
            execution.train();
        }
        added = std::max(added, residentKibibytes("VmHWM:") - before);
    }
    const double planned = static_cast<double>(plan->totalBytes.value) / 1024;
    state.counters["added_KiB"] = added;
    state.counters["plan_KiB"] = planned;
    state.counters["beyond_plan_MiB"] = (added - planned) / 1024;
}

const bool kernelBenchmarks =
    benchmarkEachModel("PlainLoopsOverForward", plainLoopsOverForward) &&
    benchmarkEachModel("CheckedOverPlain", checkedOverPlain) &&
    benchmarkEachModel("SgdStepOverForward", trainingOverForward<Optimizer::Sgd>) &&
    benchmarkEachModel("AdamStepOverForward", trainingOverForward<Optimizer::Adam>) &&
    benchmarkEachModel("TrainingMemory", trainingMemory);

}  // namespace
}  // namespace arenascope::testing
