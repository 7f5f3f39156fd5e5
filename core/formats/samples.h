#pragma once

#include "core/base/files.h"
#include "core/ir/array.h"

namespace arenascope {

/// Training data as a file holds it: dimension 0 counts the samples.
struct Samples {
    std::string name;  ///< The file's, for messages.
    Array array;
};

/// Reads a .npy file, or a table of numbers with a row for each sample from any other file.
Samples loadSamples(const Path& path);

Samples parseSampleTable(std::string_view text, const std::string& fileName);

}  // namespace arenascope
