#include <limits>

#include "core/planning/options/runtime_traits.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {

RuntimeTraits onertMicroTraits() {
    return {.runtime = Runtime::OnertMicro,
            .schedule = scheduleOnertMicro,
            .dependsOnCpu = true,
            .formats = {ModelFormat::Circle},
            .ownPlanner = Planner::Heap,
            .stockPlanners = {Planner::Heap},
            .options = {"keep-input"},
            .largestArena = Bytes(std::numeric_limits<std::uint32_t>::max()),
            .trains = true,
            .trainsParts = true,
            .samplesOneByOne = true,
            .readsTrainingConfig = true};
}

}  // namespace arenascope
