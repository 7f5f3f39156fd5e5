#pragma once

#include "core/workflows/optimize.h"

namespace arenascope {

/// What stripping does with the parts of a file that are no part of the network, in words for the user:
/// "metadata min_runtime_version", "appended file labels.txt".
struct StrippedExtras {
    std::vector<std::string> dropped;
    std::vector<std::string> kept;  ///< We do not know them, so the firmware may read them.
};

StrippedExtras extrasOf(const Model& original);

/// `result` with a model that takes less flash: without the names, signatures and known extras that the
/// runtime never reads, and with equal constants stored once. It needs the same RAM, and is verified by
/// running it.
Optimization stripped(Optimization result, const std::stop_token& stop = {});

}  // namespace arenascope
