#pragma once

#include "core/planning/runtimes/device_log.h"

namespace arenascope {

constexpr Bytes largestLog{64 << 20};

/// Picks TFLite Micro's or onert's messages out of a log. They may have time stamps or colours, lie among
/// other output, and be cut short. Fails only on a text that is longer than `largestLog`.
DeviceLog parseDeviceLog(std::string_view text);

}  // namespace arenascope
