#pragma once

#include <stop_token>

#include "core/base/files.h"

namespace arenascope {

/// A line for /bin/sh, with a limit on what it may write.
struct ShellCommand {
    std::string name;  ///< For messages.
    std::string line;
    Path input;           ///< Its standard input.
    Path folder;          ///< Where it writes files.
    Bytes largestOutput;  ///< For its standard output, and for the folder's files together.
};

/// What the command printed. Fails unless it ends with 0 within its limit. It is ended early by `stop` and by
/// `StopSignals`, and whatever it has started ends with it.
std::string runShellCommand(ShellCommand command, const std::stop_token& stop);

}  // namespace arenascope
