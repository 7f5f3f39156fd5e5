#include "core/workflows/common_cpus.h"

#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"

namespace arenascope {

std::vector<SizeOnCpu> sizesOnCommonCpus(const Plan& plan) {
    // Each CPU costs a whole plan, and no microcontroller runs a graph of this size.
    constexpr std::size_t mostSteps = 5000;
    const Schedule& schedule = plan.schedule;
    const RuntimeTraits& runtime = traitsOf(schedule.options);
    if (!schedule.model || !runtime.dependsOnCpu || schedule.options.device.cpu ||
        !isStock(schedule.options) || schedule.steps.size() > mostSteps) {
        return {};
    }
    std::vector<SizeOnCpu> sizes;
    for (const Cpu cpu : commonCpus) {
        if (!sizes.empty() && givesSameSizes(runtime, sizes.back().device, usualDevice(cpu))) {
            sizes.push_back(sizes.back());
            sizes.back().device = usualDevice(cpu);
            continue;
        }
        PlanOptions options = forAnotherModel(schedule.options);  // A measurement is of one device, too.
        options.device = {.cpu = cpu};
        const PlanPtr there = placeSchedule(runtime.schedule(schedule.model, options));
        sizes.push_back({usualDevice(cpu), there->requiredBytes, there->estimated, there->hasUnknownSizes,
                         there->hasErrors() ? std::optional(there->findings.front().kind) : std::nullopt,
                         there->verdict});
    }
    return sizes;
}

}  // namespace arenascope
