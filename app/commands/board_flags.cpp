#include "app/commands/board_flags.h"

namespace arenascope {

BoardFlags::BoardFlags(Flags& flags) {
    flags.value(
        "--board", "NAME", [this](const std::string& name) { name_ = name; },
        "Take the budget from a board's RAM, such as nucleo-f746zg");
    flags.input("--boards", usersTable_, "A CSV table of your own boards: name, ram, flash");
}

std::optional<Board> BoardFlags::applyTo(PlanOptions& options) const {
    if (!name_) {
        return std::nullopt;
    }
    require(!options.budget.ram, "give either --budget or --board, not both");
    const std::vector<Board> boards = knownBoards(usersTable_);
    const Board& board = boardNamed(boards, *name_);
    options.budget.ram = board.ram;
    return board;
}

bool reportFlash(const std::optional<Board>& board, Bytes file) {
    if (!board) {
        return true;
    }
    if (!board->flash) {
        fmt::print("Flash: the model takes {}; not checked, since that of {} varies\n", exactSize(file),
                   board->name);
        return true;
    }
    const bool holds = file <= *board->flash;
    fmt::print("Flash: the model takes {} of {}{}\n", exactSize(file), exactSize(*board->flash),
               holds ? ", before any code" : ": too large; only fewer or narrower weights help");
    return holds;
}

}  // namespace arenascope
