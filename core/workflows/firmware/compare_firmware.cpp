#include "core/workflows/firmware/compare_firmware.h"

#include <algorithm>

#include "core/planning/budget/demand.h"

namespace arenascope {
namespace {

/// Adds to the side of the change with this name.
void addSize(std::vector<SizeChange>& changes, const std::string& name, Bytes SizeChange::*side,
             Bytes bytes) {
    const auto known = std::ranges::find(changes, name, &SizeChange::name);
    (known != changes.end() ? *known : changes.emplace_back(SizeChange{name})).*side += bytes;
}

void addSide(FirmwareComparison& comparison, const Firmware& firmware, Bytes SizeChange::*side) {
    comparison.required.*side = firmware.requiredBytes;
    comparison.flash.name = hasFlash(firmware.options) ? "flash" : "file size";
    comparison.flash.*side = firmware.flashBytes;
    if (const auto& shared = firmware.shared) {
        addSize(comparison.parts, "head", side, shared->head);
        addSize(comparison.parts, "tail", side, shared->tail);
        addSize(comparison.parts, "start-up and padding", side,
                shared->requiredBytes - shared->head - shared->tail);
    } else {
        addSize(comparison.parts, "separate arenas", side, firmware.requiredBytes);
    }
    for (std::size_t model = 0; model < firmware.plans.size(); ++model) {
        addSize(comparison.models, firmware.nameOf(model), side, firmware.plans[model]->requiredBytes);
    }
}

}  // namespace

FirmwareComparison compareFirmwares(Firmware before, Firmware after) {
    FirmwareComparison comparison{.required = {"RAM"}};
    addSide(comparison, before, &SizeChange::before);
    addSide(comparison, after, &SizeChange::after);
    if (before.sole() && after.sole()) {
        comparison.ofPlans = comparePlans(before.sole(), after.sole());
    }
    comparison.before = std::move(before);
    comparison.after = std::move(after);
    return comparison;
}

}  // namespace arenascope
