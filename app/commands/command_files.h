#pragma once

#include <vector>

#include "core/base/files.h"

namespace arenascope {

/// What a command line reads and writes, so that one check, before any work, gives each result a file of its
/// own.
class CommandFiles {
public:
    /// An nnpackage folder stands for the model in it.
    void addInput(const Path& path) { inputs_.push_back(path); }
    void addOutput(const Path& path) { outputs_.push_back(path); }
    /// A folder that the command makes if it is not there. Other outputs may lie in it.
    void addOutputFolder(const Path& path) { outputFolders_.push_back(path); }

    /// Refuses an output that cannot be written, or that is also an input or another output. `unnamed` are
    /// those that no flag names, such as the files in an output folder.
    void requireUsableOutputs(const std::vector<Path>& unnamed = {}) const;

private:
    [[nodiscard]] bool willMake(const Path& folder) const;

    std::vector<Path> inputs_;
    std::vector<Path> outputs_;
    std::vector<Path> outputFolders_;
};

/// Makes its parents too, and does nothing if it is there.
void makeOutputFolder(const Path& folder);

}  // namespace arenascope
