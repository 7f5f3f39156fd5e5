#pragma once

#include "core/workflows/tile.h"

namespace arenascope {

/// What the firmware must do for the chosen model, and the other points of the front; or why it is not tiled.
void printTilingNotes(const TilingFront& front);

}  // namespace arenascope
