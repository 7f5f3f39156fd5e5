#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace arenascope {

using Path = std::filesystem::path;

/// Read-only bytes, aligned to 16, and whatever keeps them alive.
struct SharedData {
    ConstData bytes;
    std::shared_ptr<const void> owner;
};

SharedData copyToSharedData(ConstData bytes);

/// A copy of the file's bytes. A very large file is mapped instead, and its pages are read when they are
/// touched: call `detachFromFile` before work that depends on all of them.
SharedData mapFile(const Path& path);

/// From now on, the bytes stay as they are, at their address, whatever happens to the file. Fails if the file
/// has been changed since it was opened.
void detachFromFile(const SharedData& data);

std::string readFile(const Path& path);

/// All or nothing: on any failure or interruption the old file stays as it was.
void writeFile(const Path& path, std::string_view content);

/// Refuses an output that would replace `input`.
void requireNotInput(const Path& output, const Path& input);

/// ".json" for "Plan.JSON".
std::string extensionOf(const Path& path);

}  // namespace arenascope
