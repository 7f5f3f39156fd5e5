#include "app/commands/command_files.h"

#include "core/base/error.h"
#include "core/base/writable.h"
#include "core/model_file/model_source.h"

namespace arenascope {

void CommandFiles::requireInputsKept() const {
    for (const Path& output : outputs_) {
        requireInputsKept(output);
    }
}

void CommandFiles::requireInputsKept(const Path& output) const {
    requireNotReadOnly(output);
    for (const Path& input : inputs_) {
        std::error_code unreadable;
        requireNotInput(output, is_directory(input, unreadable) ? modelInPackage(input) : input);
    }
}

void makeOutputFolder(const Path& folder) {
    std::error_code error;
    create_directories(folder, error);
    require(!error, "{}: cannot make this folder: {}", folder.string(), error.message());
}

}  // namespace arenascope
