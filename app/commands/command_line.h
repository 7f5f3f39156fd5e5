#pragma once

#include "app/commands/command.h"

namespace arenascope {

/// Parses the arguments, runs the command that they name, and reports its errors on standard error.
ExitStatus runCommandLine(int argc, const char* const* argv);

}  // namespace arenascope
