#pragma once

#include "core/planning/firmware/firmware.h"
#include "core/planning/runtimes/device_log.h"

namespace arenascope {

/// The profiler's ticks, laid along a plan's steps.
struct Profile {
    struct OfType {
        std::string type;
        std::int64_t ticks = 0;
    };
    /// Of the first model. The mean over the runs in the log. Empty if the log has no events that follow the
    /// steps, as with loops.
    IndexedVector<StepIndex, std::optional<std::int64_t>> ticksByStep;
    std::vector<OfType> ticksByType;  ///< Summed over the whole log, the most first.
    bool isInMicroseconds = false;

    [[nodiscard]] const char* unit() const { return isInMicroseconds ? "Microseconds" : "Ticks"; }
};

Profile profileOf(const Firmware& firmware, const DeviceLog& log);

}  // namespace arenascope
