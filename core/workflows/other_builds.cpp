#include "core/workflows/other_builds.h"

#include "core/devices/known_devices.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"
#include "core/planning/placement.h"
#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {
namespace {

bool isWorthPlanningAgain(const Schedule& schedule) {
    // Each build costs a whole plan, and no microcontroller runs a graph of this size.
    constexpr std::size_t mostSteps = 5000;
    return schedule.model && isStock(schedule.options) && schedule.steps.size() <= mostSteps;
}

SizeOnBuild sizeOn(const Plan& plan, const Device& device) {
    const PlanPtr there = planOnBuild(plan, device);
    return {device, there->requiredBytes, there->certainty(),
            there->hasErrors() ? std::optional(there->findings.front().kind) : std::nullopt, there->verdict};
}

}  // namespace

PlanPtr planOnBuild(const Plan& plan, const Device& device) {
    PlanOptions options = plan.schedule.options;
    options.runtime.persistent.reset();  // A measurement is of one build.
    options.device = DeviceOptions::of(device);
    return placeSchedule(rulesOf(options).schedule(plan.schedule.model, options));
}

std::vector<SizeOnBuild> sizesOnCommonCpus(const Plan& plan) {
    const RuntimeTraits& runtime = traitsOf(plan.schedule.options);
    std::vector<SizeOnBuild> sizes;
    if (!runtime.dependsOnCpu || plan.schedule.options.device.cpu || !isWorthPlanningAgain(plan.schedule)) {
        return sizes;
    }
    for (const Cpu cpu : commonCpus) {
        const bool isAlike = !sizes.empty() && givesSameSizes(runtime, sizes.back().device, usualDevice(cpu));
        sizes.push_back(isAlike ? sizes.back() : sizeOn(plan, usualDevice(cpu)));
        sizes.back().device = usualDevice(cpu);
    }
    return sizes;
}

std::vector<SizeOnBuild> sizesOnWorseSdks(const Plan& plan) {
    const DeviceOptions& named = plan.schedule.options.device;
    std::vector<SizeOnBuild> sizes;
    if (!traitsOf(plan.schedule.options).hasKernelLibraries || !named.cpu || named.sdk || plan.hasErrors() ||
        !isWorthPlanningAgain(plan.schedule)) {
        return sizes;
    }
    const Device own = named.resolved();
    for (const Device& build : buildsFor(*named.cpu)) {
        const bool isOtherChoice = named.kernels ? build.kernels == own.kernels && build.sdk != own.sdk
                                                 : build.sdk != own.sdk || build.kernels != own.kernels;
        if (!isOtherChoice) {
            continue;
        }
        if (SizeOnBuild size = sizeOn(plan, build);
            size.firstError || size.requiredBytes > plan.requiredBytes) {
            sizes.push_back(std::move(size));
        }
    }
    return sizes;
}

std::string sdkText(const Device& device) {
    const bool isUsual = device.kernels == usualDevice(device.cpu, device.sdk).kernels;
    return fmt::format("{}{}{}", nameOf(device.sdk), isUsual ? "" : " with ",
                       isUsual ? "" : nameOf(device.kernels));
}

}  // namespace arenascope
