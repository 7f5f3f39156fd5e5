#pragma once

#include "core/execution/execution.h"

namespace arenascope::testing {

ModelPtr sampleModel(std::string_view fileName);

/// The first buffer with that key; fails if there is none.
BufferId bufferWithKey(const Plan& plan, std::string_view key);

/// Output 0 of a finished run, as numbers.
std::vector<double> outputValues(const Execution& execution);

/// The kinds of a plan's error findings, joined by commas.
std::string errorKinds(const Plan& plan);

}  // namespace arenascope::testing
