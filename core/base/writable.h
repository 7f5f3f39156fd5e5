#pragma once

#include <filesystem>

namespace arenascope {

/// Refuses a file that is marked read-only. Replacing it would succeed, since that asks only its folder.
void requireNotReadOnly(const std::filesystem::path& output);

/// Refuses a file that `writeFile` would fail on, but for a full disk, so that no work is done in vain.
void requireWritable(const std::filesystem::path& output);

/// The same for a folder of outputs, which may still have to be made.
void requireWritableFolder(const std::filesystem::path& folder);

/// One spelling for all paths that lead to one file, which need not exist yet.
std::filesystem::path destinationOf(const std::filesystem::path& output);

}  // namespace arenascope
