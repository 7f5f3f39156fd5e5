#pragma once

#include <stop_token>

#include "core/planning/schedule.h"

namespace arenascope {

struct OfflineRules {
    bool overlap = false;
    bool keepInput = false;
};

/// The content of an OfflineMemoryAllocation entry for a tflm schedule: the smallest placement that the
/// optimal planner finds, with room for the scratch that the runtime places by itself.
std::string offlinePlanFor(Schedule schedule, const OfflineRules& rules, const std::stop_token& stop);

}  // namespace arenascope
