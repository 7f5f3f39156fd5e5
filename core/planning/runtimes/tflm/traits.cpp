#include <limits>

#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {

RuntimeTraits tflmTraits() {
    return {.runtime = Runtime::Tflm,
            .schedule = scheduleTflm,
            .refusalOfFile = tflmRefusalOfFile,
            .dependsOnCpu = true,
            .formats = {ModelFormat::Tflite},
            .ownPlanner = Planner::Greedy,
            .stockPlanners = {Planner::Greedy},
            .options = {"persistent"},
            .largestArena = Bytes(std::numeric_limits<std::int32_t>::max()),  // Its offsets are signed.
            .readsOfflinePlan = true,
            .hasOneBlock = true};
}

}  // namespace arenascope
