#pragma once

#include "core/base/files.h"
#include "core/ir/training_values.h"

namespace arenascope {

/// What the user says about a table where the table itself does not.
struct TableChoices {
    /// Whether a first row of numbers names the columns. A first row of words always does.
    std::optional<bool> header;
    /// Names, or positions from 1 and ranges of them, with commas between. If empty, all columns of numbers.
    std::string columns;
};

bool isSampleTable(const Path& path);

/// Reads a .npy file, or a table of numbers with a row for each sample from any other file.
Samples loadSamples(const Path& path, const TableChoices& choices = {});

Samples parseSampleTable(std::string_view text, const std::string& fileName,
                         const TableChoices& choices = {});

}  // namespace arenascope
