#pragma once

#include "core/planning/runtimes/onert_micro/run_layout.h"

namespace arenascope::onert_micro {

// Like the malloc of a small 32-bit C library.
constexpr Bytes defaultHeapAlignment{8};
constexpr Bytes defaultHeapHeader{8};

/// Finishes the arena of a schedule whose tensors all have their lifetimes.
///
/// For a device it adds the runtime's own records, and the offsets and the size that the device's malloc
/// gives. Without one the arena keeps the tensors alone, and is marked as an estimate that a device may
/// exceed.
void fitHeapToDevice(ScheduleBuilder& builder, ArenaIndex arena, const RunLayout& layout);

}  // namespace arenascope::onert_micro
