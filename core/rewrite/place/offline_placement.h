#pragma once

#include <stop_token>

#include "core/model_file/model_edit.h"
#include "core/planning/schedule.h"

namespace arenascope {

struct OfflineRules {
    bool overlap = false;
    bool keepInput = false;
};

/// Gives an edit of a tflm schedule's model an offline plan: the smallest placement that the optimal planner
/// finds, with room for the scratch that the runtime places by itself.
void addOfflinePlan(ModelEdit& edit, Schedule schedule, const OfflineRules& rules,
                    const std::stop_token& stop);

}  // namespace arenascope
