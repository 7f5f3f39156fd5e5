#pragma once

#include <QColor>

#include "core/planning/buffer.h"

namespace arenascope {

/// The hues differ in lightness too, so that they stay apart for colour-blind people.
QColor colorOf(Role role);

}  // namespace arenascope
