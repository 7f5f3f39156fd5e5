#include "core/planning/runtimes/onert/onert.h"

#include <limits>

#include "core/planning/runtimes/refusals.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {

Schedule scheduleOnert(const ModelPtr& model, const PlanOptions& options) {
    ScheduleBuilder builder(model, options);
    Schedule& schedule = builder.schedule();
    onert::addRefusals(schedule);
    if (options.mode == Mode::Training) {
        onert::addTraining(builder);
    } else {
        onert::addInference(builder);
    }
    for (const GraphIndex graph : model->graphs.indexes()) {
        for (const OperatorIndex op : model->graphs[graph].operators.indexes()) {
            if (const auto size = builder.userScratch(graph, op)) {
                onert::countKernelScratch(schedule, operatorLabel(*model, graph, op) + ": --scratch", *size);
            }
        }
    }
    builder.countOutside(Storage::Carried, "state", "Variables keep their values between runs, in no arena.");
    reportOverflow(schedule, Bytes(std::numeric_limits<std::uint32_t>::max()));
    return std::move(builder).finish();
}

}  // namespace arenascope
