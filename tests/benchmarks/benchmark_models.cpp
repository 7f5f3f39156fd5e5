#include "tests/benchmarks/benchmark_models.h"

#include <ctime>
#include <limits>

#include "core/base/error.h"
#include "core/model_file/model_reader.h"
#include "tests/support/program.h"

namespace arenascope::testing {
namespace {

double threadMicroseconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
}

double microsecondsOf(const std::function<void()>& work) {
    const double started = threadMicroseconds();
    work();
    return threadMicroseconds() - started;
}

}  // namespace

bool benchmarkEachModel(const std::string& name, void (*measure)(benchmark::State&, const ModelPtr&)) {
    const QString sample = QString::fromStdString(sourcePath("sample_models/residual.circle"));
    for (const QString& file :
         qEnvironmentVariable("ARENASCOPE_MODELS", sample).split(':', Qt::SkipEmptyParts)) {
        const Path path = file.toStdString();
        benchmark::RegisterBenchmark((name + "/" + path.filename().string()).c_str(),
                                     [=](benchmark::State& state) {
                                         try {
                                             measure(state, loadModel(path));
                                         } catch (const InputError& error) {
                                             state.SkipWithError(error.what());
                                         }
                                     })
            ->Unit(benchmark::kMillisecond);
    }
    return true;
}

void compareCpuTimes(benchmark::State& state, const std::string& firstName,
                     const std::function<void()>& first, const std::string& secondName,
                     const std::function<void()>& second) {
    double firstTime = std::numeric_limits<double>::infinity();
    double secondTime = firstTime;
    while (state.KeepRunning()) {
        firstTime = std::min(firstTime, microsecondsOf(first));
        secondTime = std::min(secondTime, microsecondsOf(second));
    }
    state.counters[firstName + "_us"] = firstTime;
    state.counters[secondName + "_us"] = secondTime;
    state.counters["ratio"] = firstTime / secondTime;
}

}  // namespace arenascope::testing
