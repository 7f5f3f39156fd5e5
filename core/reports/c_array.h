#pragma once

#include "core/base/files.h"

namespace arenascope {

/// Whether the name is that of a C or C++ source or header.
bool isCSource(const Path& file);

/// A source that is valid as C and as C++: a model's bytes in the aligned array `<stem>_data`, and their
/// number in `<stem>_size`. In a header both are static.
std::string cArraySource(ConstData model, const Path& file);

}  // namespace arenascope
