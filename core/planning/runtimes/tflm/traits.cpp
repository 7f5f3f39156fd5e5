#include <limits>

#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/runtimes/tflm/allocations.h"
#include "core/planning/runtimes/tflm/findings.h"
#include "core/planning/runtimes/tflm/log_comparison.h"
#include "core/planning/runtimes/tflm/sharing.h"

namespace arenascope {

RuntimeTraits tflmTraits() {
    return {.runtime = Runtime::Tflm,
            .schedule = scheduleTflm,
            .refusalOfFile = tflm::refusalOfShapes,
            .shareArena = tflm::shareArena,
            .compareLog = tflm::compareLog,
            .dependsOnCpu = true,
            .hasKernelLibraries = true,
            .formats = {ModelFormat::Tflite},
            .fixedAlignment = [](Mode) { return tflm::arenaAlignment; },
            .ownPlanner = Planner::Greedy,
            .stockPlanners = {Planner::Greedy},
            .options = {"persistent"},
            .largestArena = Bytes(std::numeric_limits<std::int32_t>::max()),  // Its offsets are signed.
            .readsOfflinePlan = true,
            .hasOneBlock = true};
}

}  // namespace arenascope
