#pragma once

#include "core/rewrite/rewrite.h"

namespace arenascope {

/// A compiler for an accelerator, such as Vela, builds its offline plan's addresses into a custom operator.
bool dependsOnItsOffsets(const Model& model);

/// `start` in a smaller arena on the unmodified runtime: its operators reordered and, where the runtime reads
/// one, with an offline plan. It needs more than `start` only to keep the inputs, or where the plan of
/// `start` has a fault. With no device named, the result is right on every device.
Rewrite placed(const Rewrite& start, bool overlap, const std::stop_token& stop);

/// Lower is better. Only the whole arena counts: a smaller head gains nothing if start-up needs more anyway.
std::tuple<std::int64_t, bool, Bytes> badnessOf(const Plan& plan);

}  // namespace arenascope
