#include "app/commands/board_flags.h"

namespace arenascope {

BoardFlags::BoardFlags(Flags& flags) {
    flags.value(
        "--board", "NAME", [this](const std::string& name) { name_ = name; },
        "Take the budget from a board's RAM, such as nucleo-f746zg");
    flags.path("--boards", usersTable_, "A CSV table of your own boards: name, ram, flash");
}

std::optional<Board> BoardFlags::applyTo(PlanOptions& options) const {
    if (!name_) {
        return std::nullopt;
    }
    require(!options.budget, "give either --budget or --board, not both");
    const std::vector<Board> boards = knownBoards(usersTable_);
    const Board& board = boardNamed(boards, *name_);
    options.budget = board.ram;
    return board;
}

}  // namespace arenascope
