#pragma once

#include <vector>

#include "core/base/files.h"
#include "core/devices/device.h"

namespace arenascope {

struct Board {
    std::string name;
    std::optional<Cpu> cpu;      ///< A user's table may leave it out.
    Bytes ram;                   ///< The largest block that a static array can have.
    std::vector<Bank> banks;     ///< The fastest first. Empty if `ram` is all there is.
    std::optional<Bytes> flash;  ///< Absent where it lies outside the chip and its size varies.
    std::string modelIn;         ///< The RAM that the model is linked into; empty if it stays in flash.
    std::string description;
    std::optional<Sdk> sdk;  ///< The one that its users usually have.
    /// Why its CPU is not understood. Earlier releases ignored that column, so a table still loads with it.
    std::string problem;
};

/// A CSV table with the columns name and ram, and optionally cpu, sdk, banks, flash, "model in" and
/// description.
std::vector<Board> parseBoards(std::string_view text, const std::string& fileName);

const std::vector<Board>& builtInBoards();

/// The built-in boards, extended by the user's table if a path is given. The user's win where names are
/// equal, and keep the built-in board's CPU and SDK if they name none.
std::vector<Board> knownBoards(const Path& usersTable = {});

/// No built-in board has an NPU. A user's own board may have one.
bool isKnownToLackNpu(std::string_view board);

/// Ignores letter case and punctuation. The error for an unknown name lists the choices.
const Board& boardNamed(const std::vector<Board>& boards, std::string_view name);

}  // namespace arenascope
