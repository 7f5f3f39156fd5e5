#pragma once

#include "core/planning/schedule.h"

namespace arenascope {

/// A slice of whole rows may lie inside its input, and a strip may lie at its place in the concatenation that
/// joins it. The step then copies each byte onto itself, so the two share those bytes safely in any order of
/// work. Without a model, the views that the buffers have are kept as far as the steps bear them out.
void markViews(Schedule& schedule);

}  // namespace arenascope
