#pragma once

#include <functional>
#include <optional>
#include <stop_token>

#include "core/base/files.h"

namespace arenascope {

/// A line for the shell, with a limit on what it may write.
struct ShellCommand {
    std::string name;  ///< For messages.
    /// Makes the line from the names of two files, in a private folder that goes afterwards.
    std::function<std::string(const Path& input, const Path& output)> line;
    std::string input;    ///< The content of the first file, which is also the standard input.
    Bytes largestOutput;  ///< For all that lies in the folder.
};

struct ShellAnswer {
    std::string printed;
    std::optional<std::string> written;  ///< What it left in the file `output`.
};

/// Fails unless the command ends with 0 within its limit. It is ended early by `stop` and by the signals of
/// `StopSignals`, and whatever it has started ends with it.
ShellAnswer runShellCommand(const ShellCommand& command, const std::stop_token& stop);

}  // namespace arenascope
