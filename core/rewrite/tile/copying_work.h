#pragma once

#include "core/rewrite/tile/strip_graph.h"

namespace arenascope::tiling {

/// The time that TFLite Micro takes to write `bytes` in a call that only copies, in multiply-adds. It copies
/// a view too, onto itself. The figures are rough: they lie between those of int8 layers with CMSIS-NN on a
/// Cortex-M4 and on a Cortex-M55.
constexpr std::int64_t copyingWork(Call::Kind kind, std::int64_t bytes, std::int64_t elementBytes) {
    // A wider type has fewer elements, and its multiply-adds are slower.
    const std::int64_t elements = bytes / (elementBytes * elementBytes);
    switch (kind) {
        case Call::Slice: return 20 * elements;  // It works out four coordinates for each element.
        case Call::Pad: return 6 * elements;
        case Call::Split: return 2 * elements;
        case Call::JoinChannels: return elements;
        case Call::JoinRows: return elements / 2;
        case Call::Compute: break;
    }
    return 0;
}

}  // namespace arenascope::tiling
