#pragma once

#include "core/base/files.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// The plan options as one types them in a shell. They need no table of the user's own boards.
std::string flagsOf(const PlanOptions& options);

/// Quoted if a shell would otherwise not take it as one word.
std::string shellWord(std::string_view text);

/// The same for a file, whose name must not pass for a flag either.
std::string shellPath(const Path& file);

}  // namespace arenascope
