#pragma once

#include "core/planning/runtimes/onert_micro/containers.h"

namespace arenascope::onert_micro {

/// Takes and frees the containers of an operator's forward kernel.
void replayKernelRecords(WatchedMalloc& heap, const Graph& graph, const Operator& op);

/// False where the kernel's blocks were only read from its source, or are too many to replay one by one.
bool areKernelRecordsProved(const Graph& graph, const Operator& op);

}  // namespace arenascope::onert_micro
