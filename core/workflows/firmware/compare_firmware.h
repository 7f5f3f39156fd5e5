#pragma once

#include "core/planning/analysis/comparison.h"
#include "core/planning/firmware/firmware.h"

namespace arenascope {

struct FirmwareComparison {
    Firmware before;
    Firmware after;
    SizeChange required;
    SizeChange flash;
    std::vector<SizeChange> parts;      ///< Of a shared arena; they add up to `required`.
    std::vector<SizeChange> models;     ///< What each needs alone, paired by name.
    std::optional<Comparison> ofPlans;  ///< Buffer by buffer, if each side is one model.
};

FirmwareComparison compareFirmwares(Firmware before, Firmware after);

}  // namespace arenascope
