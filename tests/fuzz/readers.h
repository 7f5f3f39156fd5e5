#pragma once

#include "core/base/files.h"

namespace arenascope::testing {

/// Gives `input` to the named reader, and what that accepts to the code that would get it next. True if it
/// was accepted; the product's own errors give false, and anything else escapes.
bool feedReader(std::string_view reader, std::string_view input, const Path& sampleFolder);

}  // namespace arenascope::testing
