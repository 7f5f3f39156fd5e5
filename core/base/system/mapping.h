#pragma once

#include "core/base/files.h"

namespace arenascope {

SharedData mappedFile(const Path& path, std::size_t size);

/// Tells the system that these pages will not be read again soon. Their values stay.
void releasePages(ConstData pages);

}  // namespace arenascope
