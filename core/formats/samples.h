#pragma once

#include "core/base/files.h"
#include "core/ir/training_values.h"

namespace arenascope {

/// Reads a .npy file, or a table of numbers with a row for each sample from any other file.
Samples loadSamples(const Path& path);

Samples parseSampleTable(std::string_view text, const std::string& fileName);

}  // namespace arenascope
