#pragma once

#include <string>

#include "core/planning/plan.h"

namespace arenascope {

/// The pass that a generated program runs for its samples. Of micro-batches it is the later ones', which also
/// serves the first on cleared sums, so that the inputs stay where they are.
const Routine& samplePassOf(const Schedule& schedule);

/// Where the parts of a training step end in the program's table.
struct CallCounts {
    std::int64_t forward = 0;
    std::int64_t samples = 0;
    std::int64_t all = 0;
};

/// The public functions that only a program that trains has.
std::string cTrainingFunctions(const Plan& plan, const std::string& name, CallCounts counts);

}  // namespace arenascope
