#pragma once

#include "core/planning/firmware/firmware.h"

namespace arenascope {

/// One header for all the models: the arena's size, the order of allocation and the operators to register.
/// Its names start with that of `file`. Refuses plans that the runtime would not make by itself.
std::string firmwareHeader(const Firmware& firmware, const Path& file);

}  // namespace arenascope
