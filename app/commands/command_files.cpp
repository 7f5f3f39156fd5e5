#include "app/commands/command_files.h"

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/base/writable.h"
#include "core/model_file/model_source.h"

namespace arenascope {

bool CommandFiles::willMake(const Path& folder) const {
    std::error_code unreadable;
    return !exists(folder, unreadable) && std::ranges::any_of(outputFolders_, [&](const Path& each) {
        return !each.empty() && (destinationOf(each) / "").string().starts_with((folder / "").string());
    });
}

void CommandFiles::requireUsableOutputs(const std::vector<Path>& unnamed) const {
    for (const Path& folder : outputFolders_) {
        if (!folder.empty()) {
            requireWritableFolder(folder);
        }
    }
    std::vector<Path> outputs = outputs_;
    outputs.insert(outputs.end(), unnamed.begin(), unnamed.end());
    std::erase(outputs, Path());
    std::set<Path> taken;
    for (const Path& output : outputs) {
        for (const Path& input : inputs_) {
            requireNotInput(output, filesBehind(input));
        }
        const Path destination = destinationOf(output);
        require(taken.insert(destination).second && !willMake(destination),
                "{}: two results would go to this file; give each a name of its own", output.string());
        if (!willMake(destination.parent_path())) {
            requireWritable(output);
        }
    }
}

void makeOutputFolder(const Path& folder) {
    std::error_code error;
    create_directories(folder, error);
    require(!error, "{}: cannot make this folder: {}", folder.string(), error.message());
}

}  // namespace arenascope
