#pragma once

#include "core/formats/json/json_writer.h"
#include "core/planning/budget/verdict.h"

namespace arenascope {

/// `device`, and if there is a verdict, `verdict` and `banks`. Plans, comparisons and firmwares share them.
void writeDeviceAndVerdict(JsonWriter& json, const DeviceOptions& device,
                           const std::optional<Verdict>& verdict);

}  // namespace arenascope
