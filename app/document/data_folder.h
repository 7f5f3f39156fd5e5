#pragma once

#include "core/base/files.h"

namespace arenascope {

/// Holds `samples` and `lessons`, in a build tree and after installing alike.
Path dataFolder();

}  // namespace arenascope
