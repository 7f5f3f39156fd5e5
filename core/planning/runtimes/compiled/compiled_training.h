#pragma once

#include "core/planning/runtimes/runtime_rules.h"

namespace arenascope {

/// The key of the buffer in which a program that trains counts its updates and its micro-batches, a word
/// each.
constexpr std::string_view progressKey = "progress";

/// The yardstick's training schedules, in which the frozen operators before the first trained one stream.
TrainingScheduler compiledTrainingScheduler(const ModelPtr& model, const PlanOptions& options,
                                            const std::stop_token& stop);

}  // namespace arenascope
