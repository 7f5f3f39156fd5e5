#pragma once

#include "core/workflows/optimize.h"

namespace arenascope {

/// `result` with a model that takes less flash: without the names, signatures and metadata that the runtime
/// never reads, and with equal constants stored once. It needs the same RAM, and is verified by running it.
Optimization stripped(Optimization result, const std::stop_token& stop = {});

}  // namespace arenascope
