#pragma once

#include "core/planning/device_log.h"
#include "core/planning/firmware.h"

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
};

/// A device's log, held against the plans of the models that it ran in one arena.
struct Diagnosis {
    /// Another device, for which the plan and the log agree.
    struct Suggestion {
        Cpu cpu = Cpu::Host;
        KernelLibrary kernels = KernelLibrary::Reference;
        Bytes requiredBytes;
    };

    Firmware firmware;
    DeviceLog log;
    LogComparison comparison;
    std::vector<Suggestion> suggestions;  ///< Looked for only if there are differences.
    Profile profile;
};

/// `models` are as loaded, in the order of allocation. Fails if the options name a runtime whose logs we
/// cannot read.
Diagnosis diagnose(const std::vector<ModelPtr>& models, PlanOptions options, std::string_view logText,
                   const std::stop_token& stop = {});

}  // namespace arenascope
