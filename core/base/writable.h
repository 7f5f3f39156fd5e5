#pragma once

#include <filesystem>

namespace arenascope {

/// Refuses a file that is marked read-only. Replacing it would succeed, since that asks only its folder.
void requireNotReadOnly(const std::filesystem::path& output);

}  // namespace arenascope
