#pragma once

#include "core/base/files.h"
#include "core/ir/array.h"

namespace arenascope {

/// Big-endian and Fortran-order files come out little-endian and row-major.
Array parseNpy(std::string_view content);
Array loadNpy(const Path& path);

std::string npyOf(const Array& array);

}  // namespace arenascope
