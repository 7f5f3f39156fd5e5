#pragma once

#include <optional>
#include <vector>

#include "core/base/files.h"

namespace arenascope {

struct Board {
    std::string name;
    Bytes ram;
    std::optional<Bytes> flash;  ///< Absent where it lies outside the chip and its size varies.
    std::string description;
};

/// A CSV table with the columns name and ram, and optionally flash and description.
std::vector<Board> parseBoards(std::string_view text, const std::string& fileName);

/// The built-in boards, extended by the user's table if a path is given. The user's win where names are
/// equal.
std::vector<Board> knownBoards(const Path& usersTable = {});

/// Ignores letter case and punctuation. The error for an unknown name lists the choices.
const Board& boardNamed(const std::vector<Board>& boards, std::string_view name);

}  // namespace arenascope
