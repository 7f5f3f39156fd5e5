#pragma once

#include "core/planning/analysis/comparison.h"
#include "core/planning/firmware/firmware.h"

namespace arenascope {

struct FirmwareComparison {
    Firmware before;
    Firmware after;
    SizeChange required;
    SizeChange flash;
    std::vector<SizeChange> parts;   ///< Of a shared arena; they add up to `required`.
    std::vector<SizeChange> models;  ///< What each needs alone, paired by name.
};

FirmwareComparison compareFirmwares(Firmware before, Firmware after);

/// `files` are models or one saved firmware, and `base` is a saved firmware or a model. Like is compared with
/// like: a saved base lends its options to models that are given only a budget.
FirmwareComparison compareFirmwareFiles(const std::vector<Path>& files, const Path& base,
                                        const PlanOptions& options);

}  // namespace arenascope
