#pragma once

#include "core/rewrite/rewrite.h"

namespace arenascope {

/// `start` with a model that takes less flash: without the names, signatures and known extras that the
/// runtime never reads, and with equal constants stored once. It needs the same RAM. What follows the
/// flatbuffer is that of the `original`, since in a rewrite replaced tables could pass for an appendix.
Rewrite stripped(Rewrite start, const Model& original);

}  // namespace arenascope
