#pragma once

#include "core/planning/firmware/firmware.h"

namespace arenascope {

struct OpenedFirmware {
    Firmware firmware;
    std::vector<ModelPtr>
        models;  ///< As loaded, in the order of the plans. Empty for a saved file and for a list of buffers.
};

bool isSavedFirmware(const Path& file);

std::vector<ModelPtr> loadModels(const std::vector<Path>& files, FileAccess access = FileAccess::Read);

/// Plans each model with the options, and holds all of them together against the budget.
Firmware planFirmware(const std::vector<ModelPtr>& models, const PlanOptions& options,
                      const std::stop_token& stop = {});

/// Plans models, or opens one file as `openPlan` does, or loads one saved firmware. For that, `options` may
/// only name a board and the memory that there is.
OpenedFirmware openFirmware(const std::vector<Path>& files, const PlanOptions& options,
                            const std::stop_token& stop = {});

/// Why a check of the firmware fails; empty if it passes. Without a budget only a strict check can fail.
std::string failureOf(const Firmware& firmware, bool strict);

}  // namespace arenascope
