#include "core/workflows/kept_inputs.h"

#include <algorithm>

#include "core/planning/kernel_overlaps.h"
#include "core/planning/runtimes/runtimes.h"
#include "core/planning/search/plan_model.h"

namespace arenascope {

bool wasPlannedToKeepInputs(const ModelPtr& model, const PlanOptions& options) {
    const PlanPtr plan =
        model->metadata.contains(offlinePlanName)
            ? tryPlan(model, {.runtime = {.name = options.runtime.name}, .device = options.device})
            : nullptr;
    if (!plan) {
        return false;
    }
    const Schedule& schedule = plan->schedule;
    const std::vector<BufferId>& inputs = schedule.routines[schedule.passes.front()].inputs;
    Bytes topOfOthers;
    for (const BufferId id : schedule.buffers.indexes()) {
        if (const Buffer& buffer = schedule.buffers[id];
            buffer.pinned && std::ranges::count(inputs, id) == 0) {
            topOfOthers = std::max(topOfOthers, *buffer.pinned + buffer.size);
        }
    }
    const auto liesOnTop = [&](BufferId input) {
        return !input.valid() || (schedule.buffers[input].pinned && plan->offsets[input] >= topOfOthers);
    };
    const auto diesEarly = [&](BufferId input) {
        return input.valid() && schedule.buffers[input].last + 1 < schedule.steps.nextIndex();
    };
    return std::ranges::all_of(inputs, liesOnTop) && std::ranges::any_of(inputs, diesEarly);
}

Optimization unlessNoGain(Optimization result, const ModelPtr& original, const PlanOptions& options) {
    const bool isSound =
        !result.before->hasErrors() && (options.device.cpu || overlapHazards(*result.before).empty());
    if (result.changesModel() && isSound && result.before->requiredBytes <= result.after->requiredBytes) {
        return verifiedOptimization(original, options,
                                    {.before = result.before, .after = result.before, .model = original});
    }
    return result;
}

}  // namespace arenascope
