#pragma once

#include "arenascope/execution.h"
#include "core/execution/execution.h"

namespace arenascope::api {

struct Recording {
    std::vector<StepTime> stepTimes;
    std::vector<TensorRange> tensorRanges;
};

/// Makes one whole run, and records what the options ask for.
Recording runRecorded(arenascope::Execution& execution, const RecordingOptions& options, RunKind kind);

}  // namespace arenascope::api
