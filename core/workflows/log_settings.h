#pragma once

#include "core/planning/runtimes/device_log.h"

namespace arenascope {

/// The options with the runtime and every setting that the log shows.
PlanOptions withLogSettings(const Model& model, PlanOptions options, const DeviceLog& log);

/// The same, but what the options name stays. The mode and the executor are never absent, so the log's
/// replace their defaults.
PlanOptions filledFromLog(const Model& model, const PlanOptions& options, const DeviceLog& log);

}  // namespace arenascope
