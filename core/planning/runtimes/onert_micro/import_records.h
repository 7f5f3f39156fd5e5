#pragma once

#include "core/planning/runtimes/onert_micro/containers.h"
#include "core/planning/runtimes/onert_micro/run_layout.h"

namespace arenascope::onert_micro {

/// Makes the calls of malloc and free with which onert-micro imports a model and makes its lists.
void replayImport(WatchedMalloc& heap, const Schedule& schedule, const RunLayout& layout);

/// The map of --trainable-ops, which the runtime builds anew wherever it needs it. The caller destroys it.
SimulatedMap makeConfigMap(WatchedMalloc& heap, const RunLayout& layout);

}  // namespace arenascope::onert_micro
