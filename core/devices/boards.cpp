#include "core/devices/boards.h"

#include <algorithm>
#include <map>

#include "core/base/embedded.h"
#include "core/base/error.h"
#include "core/tables/csv_table.h"

namespace arenascope {
namespace {

/// "nucleof746zg" for "NUCLEO_F746ZG".
std::string boardKey(std::string_view name) {
    std::string key = lowerCase(name);
    std::erase_if(
        key, [](char letter) { return std::string_view(" -_.:").find(letter) != std::string_view::npos; });
    return key;
}

}  // namespace

std::vector<Board> parseBoards(std::string_view text, const std::string& fileName) {
    const CsvTable table = CsvTable::withColumns(text, fileName, {"name", "ram"});
    const std::size_t name = table.column("name");
    const std::size_t ram = table.column("ram");
    const auto flash = table.findColumn("flash");
    const auto description = table.findColumn("description");
    std::vector<Board> boards(table.rows());
    std::map<std::string, std::int64_t> lineOfName;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const auto sizeAt = [&](std::size_t column) {
            return within(table.placeOf(row, column), [&] { return parseSize(table.text(row, column)); });
        };
        Board& board = boards[row];
        board.name = printable(table.text(row, name));
        require(!boardKey(board.name).empty(), "{}: the board has no name", table.placeOf(row, name));
        const auto [earlier, isNew] = lineOfName.emplace(boardKey(board.name), table.lineOf(row));
        require(isNew, "{}: '{}' is in line {} already", table.placeOf(row, name), board.name,
                earlier->second);
        board.ram = sizeAt(ram);
        if (flash && !table.text(row, *flash).empty()) {
            board.flash = sizeAt(*flash);
        }
        if (description) {
            board.description = printable(table.text(row, *description));
        }
    }
    return boards;
}

std::vector<Board> knownBoards(const Path& usersTable) {
    std::vector<Board> boards = parseBoards(embeddedText("boards.csv"), "the built-in boards");
    if (!usersTable.empty()) {
        const std::vector<Board> users = parseBoards(readFile(usersTable), usersTable.string());
        std::erase_if(boards, [&](const Board& board) {
            return std::ranges::any_of(
                users, [&](const Board& user) { return boardKey(user.name) == boardKey(board.name); });
        });
        boards.insert(boards.begin(), users.begin(), users.end());
    }
    return boards;
}

const Board& boardNamed(const std::vector<Board>& boards, std::string_view name) {
    std::vector<std::string_view> choices;
    for (const Board& board : boards) {
        if (boardKey(board.name) == boardKey(name)) {
            return board;
        }
        choices.push_back(board.name);
    }
    fail("unknown board '{}'; add it with --boards FILE, or choose from {}", name, fmt::join(choices, ", "));
}

}  // namespace arenascope
