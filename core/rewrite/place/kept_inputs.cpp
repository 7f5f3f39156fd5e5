#include "core/rewrite/place/kept_inputs.h"

#include <algorithm>

#include "core/devices/known_devices.h"
#include "core/model_file/model_edit.h"
#include "core/model_file/offline_plan.h"
#include "core/planning/buffer_lists.h"
#include "core/planning/checking/overwritten_inputs.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {
namespace {

/// Where the inputs begin, together with the tensors that they are views of.
Bytes floorOfInputs(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    Bytes floor = plan.totalBytes;
    for (const BufferId input : schedule.routines[schedule.passes.front()].inputs) {
        floor =
            input.valid() && schedule.buffers[input].pinned ? std::min(floor, plan.offsets[input]) : floor;
    }
    auto fixed =
        buffersWhere(schedule, [](BufferId, const Buffer& buffer) { return buffer.pinned.has_value(); });
    std::ranges::sort(fixed, std::greater{},
                      [&](BufferId id) { return plan.offsets[id] + schedule.buffers[id].size; });
    for (const BufferId id : fixed) {
        floor =
            plan.offsets[id] + schedule.buffers[id].size > floor ? std::min(floor, plan.offsets[id]) : floor;
    }
    return floor;
}

ModelPtr withOffsetsRaised(const ModelPtr& model, Bytes from, Bytes to) {
    const std::vector<std::int32_t> offsets = offlineOffsetsOf(*model).value_or(std::vector<std::int32_t>());
    ModelEdit edit(model);
    std::size_t position = 0;
    for (const GraphIndex graph : model->graphs.indexes()) {
        edit.select(graph);
        for (const TensorIndex tensor : model->graphs[graph].tensors.indexes()) {
            if (const Bytes offset(offsets.at(position++)); offset >= 0_B) {
                edit.setOffset(tensor, offset >= from ? offset - from + to : offset);
            }
        }
    }
    return edit.apply();
}

std::vector<DeviceOptions> devicesOfFile(const DeviceOptions& named) {
    std::vector<DeviceOptions> devices{named};
    if (!named.cpu) {
        for (const Device& device : knownDevices()) {
            devices.push_back(DeviceOptions::of(device));
        }
    }
    return devices;
}

}  // namespace

bool wasPlannedToKeepInputs(const Plan& plan) {
    const Schedule& schedule = plan.schedule;
    const auto isPinned = [&](BufferId id) { return id.valid() && schedule.buffers[id].pinned; };
    const auto couldBeReused = [&](BufferId input) {
        return isPinned(input) && schedule.buffers[input].last + 1 < schedule.steps.nextIndex();
    };
    return std::ranges::any_of(schedule.routines[schedule.passes.front()].inputs, couldBeReused) &&
           std::ranges::none_of(buffersOverInputs(plan), isPinned);
}

ModelPtr withInputsOutOfReach(ModelPtr model, const PlanOptions& options) {
    for (const DeviceOptions& device : devicesOfFile(options.device)) {
        PlanOptions there = options;
        there.device = device;
        // Raising the inputs opens a gap, in which the scratch may settle differently.
        for (;;) {
            const PlanPtr plan = planWithoutAdvice(model, there);
            Bytes reach;
            for (const BufferId id : buffersOverInputs(*plan)) {
                if (plan->schedule.buffers[id].pinned) {
                    return nullptr;
                }
                reach = std::max(reach, plan->offsets[id] + plan->schedule.buffers[id].size);
            }
            if (reach == 0_B) {
                break;
            }
            const Bytes floor = floorOfInputs(*plan);
            if (floor == plan->totalBytes || reach <= floor) {
                return nullptr;
            }
            model = withOffsetsRaised(model, floor, reach);
        }
    }
    return model;
}

}  // namespace arenascope
