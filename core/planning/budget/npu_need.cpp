#include "core/planning/budget/npu_need.h"

#include <algorithm>

#include "core/devices/boards.h"

namespace arenascope {

bool needsNpu(const Schedule& schedule) {
    return std::ranges::count(schedule.steps, "ethos-u", &Step::type) > 0;
}

void renewNpuFinding(Plan& plan) {
    std::erase_if(plan.findings, [](const Finding& old) { return old.kind == FindingKind::NoNpu; });
    const DeviceOptions& device = plan.schedule.options.device;
    const bool boardLacksNpu = isKnownToLackNpu(device.board);
    if ((boardLacksNpu || !device.resolved().canDriveEthosU) && needsNpu(plan.schedule)) {
        plan.findings.push_back(
            {Level::Error, FindingKind::NoNpu,
             fmt::format("Vela has compiled this model for an Ethos-U NPU, and {} has none. Use the model "
                         "as it was before Vela.",
                         boardLacksNpu ? std::string_view(device.board) : nameOf(device.resolved().cpu))});
    }
}

}  // namespace arenascope
