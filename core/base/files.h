#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/bytes.h"

namespace arenascope {

using Path = std::filesystem::path;

/// Read-only bytes, aligned to 16, and whatever keeps them alive.
struct SharedData {
    ConstData bytes;
    std::shared_ptr<const void> owner;
};

SharedData copyToSharedData(ConstData bytes);

enum class FileAccess : std::int8_t {
    Read,
    /// A very large file is mapped, so that only the pages which are touched take memory. It must not be cut
    /// short while it is in use, so this is for bytes that are needed briefly.
    Map,
};

SharedData loadFile(const Path& path, FileAccess access = FileAccess::Read);

std::string readFile(const Path& path);

/// All or nothing: on any failure or interruption the old file stays as it was.
void writeFile(const Path& path, std::string_view content);

/// Refuses an output that would replace `input`.
void requireNotInput(const Path& output, const std::vector<Path>& inputs);

/// ".json" for "Plan.JSON".
std::string extensionOf(const Path& path);

}  // namespace arenascope
