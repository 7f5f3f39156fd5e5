#include "core/reports/c_builds.h"

#include <algorithm>

#include "core/devices/build_marks.h"
#include "core/devices/known_devices.h"
#include "core/reports/c_text.h"
#include "core/workflows/other_builds.h"

namespace arenascope {
namespace {

std::string errorLine(const std::string& message) {
    return fmt::format("#  error {}\n", cLiteral(message));
}

/// Only the fast kernels differ from one CPU of a family to the next.
std::string guardsOfCpu(const Device& own) {
    std::string guards;
    for (const BuildMark& mark : cpuMarks()) {
        if (own.kernels != KernelLibrary::Reference && !mark.mayBe(own)) {
            guards += fmt::format(
                "#if {}\n{}#endif\n", mark.condition,
                errorLine(fmt::format("These sizes are for {}, not for {}. Plan again with --cpu.",
                                      nameOf(own.cpu), mark.name)));
        }
    }
    return guards;
}

class BuildSizes {
public:
    BuildSizes(const DeviceOptions& device, const BuildNeed& own, const NeedOnBuild& needOn)
        : named_(device), device_(device.resolved()), own_(own), needOn_(needOn) {}

    /// The most that a build with this mark needs. Its error is set if any of them goes wrong.
    BuildNeed needUnder(const BuildMark& mark) {
        std::optional<BuildNeed> most;
        for (const Device& build : candidatesOf(mark)) {
            const std::optional<BuildNeed>& need = needOf(build);
            // The header's flags tell of a fault that the plan itself has.
            if (need && !need->error.empty() && own_.error.empty()) {
                return {.error = fmt::format("Under {}: {} If your SDK is another, plan again with --sdk.",
                                             sdkText(build), need->error)};
            }
            if (need) {
                const BuildNeed earlier = most.value_or(BuildNeed{});
                most = {std::max(earlier.arena, need->arena), std::max(earlier.headPart, need->headPart),
                        std::max(earlier.tailPart, need->tailPart)};
            }
        }
        return most.value_or(BuildNeed{
            .error = fmt::format(
                "These sizes are for {} on {}, not for {}. Plan the model again with --cpu and --sdk.",
                sdkText(device_), nameOf(device_.cpu), mark.name)});
    }

private:
    /// Of the releases that look alike, the user may have named one.
    [[nodiscard]] std::vector<Device> candidatesOf(const BuildMark& mark) const {
        std::vector<Device> builds = buildsFor(device_.cpu);
        std::erase_if(builds, std::not_fn(mark.mayBe));
        if (std::ranges::count(builds, named_.sdk, &Device::sdk) > 0) {
            std::erase_if(builds, [&](const Device& build) { return build.sdk != named_.sdk; });
        }
        return builds;
    }

    const std::optional<BuildNeed>& needOf(const Device& build) {
        const auto [known, isNew] = known_.try_emplace({build.sdk, build.kernels});
        if (isNew) {
            known->second =
                build.sdk == device_.sdk && build.kernels == device_.kernels ? own_ : needOn_(build);
        }
        return known->second;
    }

    const DeviceOptions& named_;
    Device device_;
    const BuildNeed& own_;
    const NeedOnBuild& needOn_;
    std::map<std::pair<Sdk, KernelLibrary>, std::optional<BuildNeed>> known_;
};

}  // namespace

std::string firstErrorOf(const Plan& plan) {
    return plan.hasErrors() ? plan.findings.front().message : "";
}

std::string cSizesOfBuilds(const DeviceOptions& device, const BuildNeed& own, const NeedOnBuild& needOn,
                           const std::string& prefix, bool hasSplitSizes) {
    const auto redefined = [&](std::string_view name, Bytes size) {
        return fmt::format("#  undef {0}_{1}_SIZE\n#  define {0}_{1}_SIZE {2}\n", prefix, name, size);
    };
    BuildSizes sizes(device, own, needOn);
    std::string branches;
    for (const BuildMark& mark : sdkMarks()) {
        branches +=
            fmt::format("#{} {} /* {} */\n", branches.empty() ? "if" : "elif", mark.condition, mark.name);
        const BuildNeed need = sizes.needUnder(mark);
        if (!need.error.empty()) {
            branches += errorLine(need.error);
            continue;
        }
        branches += redefined("ARENA", need.arena);
        if (hasSplitSizes) {
            branches += redefined("HEAD", need.headPart) + redefined("TAIL", need.tailPart);
        }
    }
    return fmt::format(
        "\n/* Each SDK builds TFLite Micro in its own way, and needs its own size. */\n{}{}#endif\n{}",
        probesOfMarks, branches, guardsOfCpu(device.resolved()));
}

}  // namespace arenascope
