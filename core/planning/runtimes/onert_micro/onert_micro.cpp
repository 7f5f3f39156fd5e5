#include "core/planning/buffer_lists.h"
#include "core/planning/runtimes/onert_micro/device_heap.h"
#include "core/planning/runtimes/onert_micro/forward.h"
#include "core/planning/runtimes/onert_micro/kernels.h"
#include "core/planning/runtimes/onert_micro/training.h"
#include "core/planning/runtimes/runtimes.h"

namespace arenascope {
namespace onert_micro {
namespace {

void reportLostState(Schedule& schedule) {
    const auto state =
        buffersWhere(schedule, [](BufferId, const Buffer& buffer) { return buffer.role == Role::State; });
    reportBuffers(schedule, Level::Warning, FindingKind::StateNotKept, state,
                  "onert-micro does not keep the state {keys} between runs, so on a device it starts from "
                  "zero every time. Here it is kept outside the heap.");
}

}  // namespace
}  // namespace onert_micro

Schedule scheduleOnertMicro(const ModelPtr& model, const PlanOptions& options) {
    ScheduleBuilder builder(model, options);
    onert_micro::Heap heap(builder);
    onert_micro::RunLayout layout;
    onert_micro::addRefusals(builder.schedule());
    if (options.training.mode == Mode::Training) {
        onert_micro::addTraining(builder, heap, layout);
    } else {
        onert_micro::ForwardRunner forward(builder, heap, layout);
        forward.addPass();
        forward.addFindings();
    }
    heap.close();
    onert_micro::fitHeapToDevice(builder, heap.arena(), layout);
    onert_micro::reportIgnoredTransposes(builder.schedule());
    onert_micro::reportLostState(builder.schedule());
    builder.countOutside(Storage::Carried, "state", "Variables keep their values between runs.");
    return std::move(builder).finish();
}

}  // namespace arenascope
