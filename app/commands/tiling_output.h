#pragma once

#include "core/workflows/tile.h"

namespace arenascope {

/// Keeps one line on the standard error up to date, if that is a terminal.
TilingProgress progressOnTerminal();

/// What the firmware must do for the chosen model, and the other points of the front; or why it is not tiled.
void printTilingNotes(const TilingFront& front);

}  // namespace arenascope
