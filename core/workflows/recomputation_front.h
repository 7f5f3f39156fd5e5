#pragma once

#include <stop_token>

#include "core/planning/plan.h"

namespace arenascope {

/// Training plans with the same weights, by rising extra work and falling size. The first recomputes nothing.
/// Each plan's options give it again. After a stop they are those found so far.
std::vector<PlanPtr> recomputationFront(const ModelPtr& model, PlanOptions options,
                                        const std::stop_token& stop = {});

}  // namespace arenascope
