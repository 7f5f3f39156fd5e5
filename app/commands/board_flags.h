#pragma once

#include "app/commands/flags.h"
#include "core/devices/boards.h"
#include "core/planning/options/plan_options.h"

namespace arenascope {

/// --board NAME and --boards FILE. Keep it as a member of the command: the flags write into it.
class BoardFlags {
public:
    explicit BoardFlags(Flags& flags);

    /// After parsing: makes the chosen board's RAM the budget, and gives the board. Nothing without --board.
    std::optional<Board> applyTo(PlanOptions& options) const;

private:
    std::optional<std::string> name_;
    Path usersTable_;
};

/// Prints whether a model's file fits the board's flash, if there is a board. False if it is too large.
bool reportFlash(const std::optional<Board>& board, Bytes file);

}  // namespace arenascope
