#pragma once

#include <vector>

#include "core/base/files.h"

namespace arenascope {

/// What a command line reads and writes, so that one check keeps every output off every input.
class CommandFiles {
public:
    /// An nnpackage folder stands for the model in it.
    void addInput(const Path& path) { inputs_.push_back(path); }
    void addOutput(const Path& path) { outputs_.push_back(path); }

    /// Refuses an output that is also an input, or is marked read-only.
    void requireInputsKept() const;

    /// The same for an output that no flag names, such as a file in an output folder.
    void requireInputsKept(const Path& output) const;

private:
    std::vector<Path> inputs_;
    std::vector<Path> outputs_;
};

/// Makes its parents too, and does nothing if it is there.
void makeOutputFolder(const Path& folder);

}  // namespace arenascope
