#include <array>

#include "core/ir/ruled_out.h"
#include "core/planning/runtimes/onert/log_comparison.h"
#include "core/planning/runtimes/onert/lowered_graph.h"
#include "core/planning/runtimes/runtime_rules.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {
namespace {

/// A planner that the user names overrides the one in the package's config.
void takePackageConfig(const Model& model, PlanOptions& options) {
    const auto& config = model.packageConfig;
    if (const auto executor = config.find("EXECUTOR");
        executor != config.end() && executor->second != "Linear") {
        // The parallel executor plans its memory as the dataflow executor does.
        ruleOutUnless(
            executor->second == "Dataflow" || executor->second == "Parallel",
            "{}: its package's config has EXECUTOR={}, but onert knows only Linear, Dataflow and Parallel",
            model.name, printable(executor->second));
        ruleOutUnless(options.training.mode == Mode::Inference,
                      "{}: its package's config has EXECUTOR={}, but onert trains only with Linear",
                      model.name, executor->second);
        options.runtime.executor = Executor::Dataflow;
    }
    if (const auto planner = config.find("CPU_MEMORY_PLANNER");
        planner != config.end() && !options.runtime.planner && !options.runtime.overlap) {
        // onert takes any name that it does not know for FirstFit.
        options.runtime.planner = planner->second == "WIC"    ? Planner::Wic
                                  : planner->second == "Bump" ? Planner::Bump
                                                              : Planner::FirstFit;
    }
    if (const auto maps = config.find("USE_MMAPED_DATA"); maps != config.end()) {
        // onert takes any other value for yes, even "false" in small letters.
        constexpr std::array<std::string_view, 6> noes{"", "0", "OFF", "FALSE", "N", "NO"};
        options.runtime.mapsWeights =
            options.runtime.mapsWeights || std::ranges::count(noes, maps->second) == 0;
    }
}

}  // namespace

RuntimeRules onertRules() {
    return {.schedule = scheduleOnert,
            .refusalOfFile = onertRefusalOfFile,
            .compareLog = onert::compareLog,
            .takeFileSettings = takePackageConfig,
            .checkpointTensors = [](const Graph& graph) {
                return onert::LoweredGraph(graph, Mode::Training).checkpointOrder();
            }};
}

}  // namespace arenascope
