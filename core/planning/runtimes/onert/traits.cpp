#include <limits>

#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/onert/lowered_graph.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {

RuntimeTraits onertTraits() {
    return {.runtime = Runtime::Onert,
            .schedule = scheduleOnert,
            .refusalOfFile = onertRefusalOfFile,
            .needsOperatingSystem = true,
            .formats = {ModelFormat::Circle, ModelFormat::Tflite},
            .ownPlanner = Planner::Wic,
            .stockPlanners = {Planner::Wic, Planner::FirstFit, Planner::Bump},
            .options = {"executor", "layer-scope"},
            .largestArena = Bytes(std::numeric_limits<std::uint32_t>::max()),
            .emptyClaimsDisplace = true,
            .resizes = true,
            .trains = true,
            .backwardRules = BackwardRules::ByOperatorType,
            .checkpointTensors = [](const Graph& graph) {
                return onert::LoweredGraph(graph, Mode::Training).checkpointOrder();
            }};
}

}  // namespace arenascope
