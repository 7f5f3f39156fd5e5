// What a whole `arenascope plan` process costs, start-up included.

#include <QCoreApplication>
#include <QProcess>
#include <QTemporaryDir>
#include <sys/resource.h>

#include "core/base/error.h"
#include "core/planning/options/plan_options.h"
#include "tests/benchmarks/benchmark_models.h"
#include "tests/support/crowded_graphs.h"
#include "tests/support/oversized_models.h"
#include "tests/support/random_graph.h"

namespace arenascope::testing {
namespace {

struct ProcessCost {
    double milliseconds = 0;
    double megabytes = 0;
};

double childrenMilliseconds() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto sum = [&](auto timeval::*part) {
        return static_cast<double>(usage.ru_utime.*part + usage.ru_stime.*part);
    };
    return sum(&timeval::tv_sec) * 1e3 + sum(&timeval::tv_usec) / 1e3;
}

/// The least of some runs. GNU time stands in between, as a child of this process would inherit its peak
/// memory.
ProcessCost costOf(const QString& command, const Path& model, const QStringList& flags, int runs) {
    ProcessCost cost{std::numeric_limits<double>::infinity()};
    for (int run = 0; run < runs; ++run) {
        const double before = childrenMilliseconds();
        QProcess process;
        process.start("time", QStringList{"-f", "%M", QCoreApplication::applicationDirPath() + "/arenascope",
                                          command, model.c_str()} +
                                  flags);
        // Status 1 only says that the model does not fit.
        require(process.waitForFinished(-1) && process.exitCode() < 2, "{} of {} under GNU time failed",
                command.toStdString(), model.string());
        const QByteArray kibibytes = process.readAllStandardError().trimmed().split('\n').back();
        cost = {std::min(cost.milliseconds, childrenMilliseconds() - before),
                kibibytes.toDouble() * 1024 / 1e6};
    }
    return cost;
}

Path temporaryModel(std::string_view content) {
    static const QTemporaryDir folder;
    Path path = folder.filePath("model").toStdString();
    writeFile(path, content);
    return path;
}

void planProcess(benchmark::State& state, const ModelPtr& model) {
    const Path file = temporaryModel(asText(model->file.bytes));
    while (state.KeepRunningBatch(state.max_iterations)) {
        for (const std::string_view name : namesOf(Runtime{})) {
            const std::string runtime(name);
            state.counters[runtime + "_ms"] =
                costOf("plan", file, {"--runtime", runtime.c_str()}, 7).milliseconds;
        }
    }
}

/// Time and memory at 1,000, 10,000 and 100,000 operators, and the worse of the two tenfold steps.
void planGrowth(benchmark::State& state, const QString& flags) {
    while (state.KeepRunning()) {
        std::vector<ProcessCost> costs;
        for (const int thousands : {1, 10, 100}) {
            const Path file = temporaryModel(asText(randomGraph(1, 1000 * thousands)->file.bytes));
            costs.push_back(costOf("plan", file, flags.split(' '), 2));
            state.counters[fmt::format("{}k_ms", thousands)] = costs.back().milliseconds;
            state.counters[fmt::format("{}k_MB", thousands)] = costs.back().megabytes;
        }
        const auto worstStep = [&](double ProcessCost::*part) {
            return std::max(costs[1].*part / costs[0].*part, costs[2].*part / costs[1].*part);
        };
        state.counters["time_ratio"] = worstStep(&ProcessCost::milliseconds);
        state.counters["memory_ratio"] = worstStep(&ProcessCost::megabytes);
    }
}

Path denseLayerFile(std::int32_t inputs, std::int32_t units) {
    Path path = temporaryModel("");
    writeDenseLayer(path, inputs, units);
    return path;
}

void planHugeFile(benchmark::State& state) {
    while (state.KeepRunning()) {
        const ProcessCost small = costOf("plan", denseLayerFile(8, 8), {}, 3);
        const ProcessCost huge = costOf("plan", denseLayerFile(32768, 24576), {}, 3);
        state.counters["3GiB_MB"] = huge.megabytes;
        state.counters["memory_ratio"] = huge.megabytes / small.megabytes;
        state.counters["time_ratio"] = huge.milliseconds / small.milliseconds;
    }
}

/// The time of `fit` or `optimize` with 10,000 tensors alive at once, over that with 1,000.
void crowdGrowth(benchmark::State& state, const QString& command, ModelPtr (*crowded)(int, ModelFormat)) {
    const QTemporaryDir folder;
    const QStringList flags =
        command == "fit" ? QStringList{"--budget", "1KiB"} : QStringList{"-o", folder.filePath("out.tflite")};
    while (state.KeepRunning()) {
        for (const int thousands : {1, 10}) {
            const Path file =
                temporaryModel(asText(crowded(1000 * thousands, ModelFormat::Tflite)->file.bytes));
            state.counters[fmt::format("{}k_ms", thousands)] = costOf(command, file, flags, 3).milliseconds;
        }
        state.counters["time_ratio"] = state.counters["10k_ms"] / state.counters["1k_ms"];
    }
}

const bool planProcessRegistered = benchmarkEachModel("planProcess", planProcess);
BENCHMARK_CAPTURE(planGrowth, onert, "--runtime onert")->Iterations(1);
BENCHMARK_CAPTURE(planGrowth, onertMicro, "--runtime onert-micro")->Iterations(1);
BENCHMARK_CAPTURE(planGrowth, tflm, "--runtime tflm")->Iterations(1);
BENCHMARK_CAPTURE(planGrowth, ideal, "--runtime ideal")->Iterations(1);
BENCHMARK_CAPTURE(planGrowth, onertTraining, "--runtime onert --mode training")->Iterations(1);
BENCHMARK_CAPTURE(planGrowth, onertMicroTraining, "--runtime onert-micro --mode training")->Iterations(1);
BENCHMARK_CAPTURE(planGrowth, idealTraining, "--runtime ideal --mode training")->Iterations(1);
BENCHMARK_CAPTURE(crowdGrowth, fitBranches, "fit", parallelBranches)->Iterations(1);
BENCHMARK_CAPTURE(crowdGrowth, fitLongLived, "fit", longLivedTensors)->Iterations(1);
BENCHMARK_CAPTURE(crowdGrowth, optimizeBranches, "optimize", parallelBranches)->Iterations(1);
BENCHMARK_CAPTURE(crowdGrowth, optimizeLongLived, "optimize", longLivedTensors)->Iterations(1);
BENCHMARK(planHugeFile)->Iterations(1);

}  // namespace
}  // namespace arenascope::testing
