#pragma once

#include "core/workflows/log_profile.h"

namespace arenascope {

/// A device's log, held against the plans of the models that it ran in one arena.
struct Diagnosis {
    /// Another device or build, for which the plan and the log agree.
    struct Suggestion {
        Device device;
        Bytes requiredBytes;
        std::optional<LogComparison::Range> arenaGiven;  ///< If the firmware is this build.
    };

    Firmware firmware;
    DeviceLog log;
    LogComparison comparison;
    /// If there are differences, the devices that explain them. If the arena may have been too small, the
    /// builds for this CPU that print the same and need more.
    std::vector<Suggestion> suggestions;
    /// The size to try next. It is more than the plan's if that may be the very size that has failed, and
    /// absent if the log contradicts the plan or the model cannot run.
    std::optional<Bytes> advisedBytes;
    /// The given options with the log's own settings, if the plan was made with others.
    std::optional<PlanOptions> loggedOptions;
    Profile profile;
};

/// Whether a log's settings stand in for the options that are absent.
enum class AbsentOptions : std::int8_t { FromLog, Defaults };

/// `models` are as loaded, in the order of allocation. Fails if the options name a runtime whose logs we
/// cannot read, or another than the one that wrote the log.
Diagnosis diagnose(const std::vector<ModelPtr>& models, PlanOptions options, std::string_view logText,
                   const std::stop_token& stop = {}, AbsentOptions absent = AbsentOptions::FromLog);

}  // namespace arenascope
