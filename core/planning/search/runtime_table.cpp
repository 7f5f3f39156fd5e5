#include "core/planning/search/runtime_table.h"

#include <algorithm>

#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/ideal_plan.h"
#include "core/planning/search/overlap.h"

namespace arenascope {
namespace {

template <Schedule (*MakeSchedule)(const ModelPtr&, const PlanOptions&)>
PlanPtr scheduleAndPlace(const ModelPtr& model, const PlanOptions& options, const std::stop_token& stop) {
    return placeAsOptionsSay(MakeSchedule(model, options), stop);
}

}  // namespace

const std::vector<RuntimeEntry>& runtimeTable() {
    static const std::vector<RuntimeEntry> table{
        {.runtime = Runtime::Onert,
         .plan = scheduleAndPlace<scheduleOnert>,
         .refusalOfFile = onertRefusalOfFile,
         .ownPlanner = Planner::Wic,
         .stockPlanners = {Planner::Wic, Planner::FirstFit, Planner::Bump},
         .formats = {ModelFormat::Circle, ModelFormat::Tflite},
         .needsOperatingSystem = true,
         .trains = true,
         .resizes = true},
        {.runtime = Runtime::OnertMicro,
         .plan = scheduleAndPlace<scheduleOnertMicro>,
         .ownPlanner = Planner::Heap,
         .stockPlanners = {Planner::Heap},
         .formats = {ModelFormat::Circle},
         .trains = true,
         .trainsParts = true,
         .keepsInput = true,
         .samplesOneByOne = true},
        {.runtime = Runtime::Tflm,
         .plan = scheduleAndPlace<scheduleTflm>,
         .refusalOfFile = tflmRefusalOfFile,
         .ownPlanner = Planner::Greedy,
         .stockPlanners = {Planner::Greedy},
         .formats = {ModelFormat::Tflite},
         .readsOfflinePlan = true},
        {.runtime = Runtime::Ideal,
         .plan = planIdeal,
         .formats = {ModelFormat::Circle, ModelFormat::Tflite},
         .trains = true,
         .trainsParts = true,
         .keepsInput = true,
         .resizes = true},
    };
    return table;
}

const RuntimeEntry& runtimeEntry(Runtime runtime) {
    return *std::ranges::find(runtimeTable(), runtime, &RuntimeEntry::runtime);
}

Planner defaultPlanner(Runtime runtime, bool overlap) {
    return overlap ? Planner::Optimal : runtimeEntry(runtime).ownPlanner;
}

bool isStock(const PlanOptions& options) {
    return options.runtime.name && !options.runtime.overlap && !options.training.layerScope &&
           std::ranges::count(runtimeEntry(*options.runtime.name).stockPlanners, options.runtime.planner) > 0;
}

PlanOptions onRuntime(PlanOptions options, Runtime runtime) {
    if (options.runtime.name != runtime) {
        options.runtime.executor = Executor::Linear;
        options.training.layerScope = options.training.recompute = false;
        options.training.microBatch.reset();
        options.runtime.persistent.reset();
        options.runtime.heapHeader.reset();
    }
    options.runtime.name = runtime;
    options.runtime.planner.reset();
    return options;
}

}  // namespace arenascope
