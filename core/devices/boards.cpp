#include "core/devices/boards.h"

#include <algorithm>
#include <functional>
#include <map>

#include "core/base/embedded.h"
#include "core/base/error.h"
#include "core/base/split.h"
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

/// Takes "Cortex-M4", "M4" and "cortex m0+" too.
Cpu cpuNamed(std::string_view name) {
    std::string key = boardKey(name);
    if (key.ends_with('+')) {
        key.replace(key.size() - 1, 1, "plus");
    }
    for (const std::string_view known : namesOf(Cpu{})) {
        if (boardKey(known) == key || boardKey(known) == "cortex" + key) {
            return parseName<Cpu>(known, "CPU");
        }
    }
    return parseName<Cpu>(name, "CPU");
}

/// "dtcm=64KiB sram=256KiB". A size may have a space before its unit.
std::vector<Bank> parseBanks(std::string_view text) {
    std::vector<std::string> entries;
    for (const std::string_view word : splitAt(text, " ;,|")) {
        if (word.find('=') != std::string_view::npos || (entries.empty() && !word.empty())) {
            entries.emplace_back();
        }
        if (!word.empty()) {
            entries.back() += word;
        }
    }
    std::vector<Bank> banks;
    for (const std::string& entry : entries) {
        const std::size_t equals = entry.find('=');
        require(equals != std::string::npos, "'{}' should look like dtcm=64KiB sram=256KiB", text);
        addBank(banks, {entry.substr(0, equals), parseSize(entry.substr(equals + 1))});
    }
    return banks;
}

}  // namespace

std::vector<Board> parseBoards(std::string_view text, const std::string& fileName) {
    const CsvTable table = CsvTable::withColumns(text, fileName, {"name", "ram"});
    const std::size_t name = table.column("name");
    const std::size_t ram = table.column("ram");

    std::vector<Board> boards(table.rows());
    std::map<std::string, std::int64_t> lineOfName;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        // Reads the cell, if the table has that column and the cell is not empty.
        const auto readCell = [&](std::string_view heading,
                                  const std::function<void(std::string_view)>& read) {
            if (const auto column = table.findColumn(heading); column && !table.text(row, *column).empty()) {
                within(table.placeOf(row, *column), [&] { read(table.text(row, *column)); });
            }
        };
        Board& board = boards[row];
        board.name = printable(table.text(row, name));
        require(!boardKey(board.name).empty(), "{}: the board has no name", table.placeOf(row, name));
        const auto [earlier, isNew] = lineOfName.emplace(boardKey(board.name), table.lineOf(row));
        require(isNew, "{}: '{}' is in line {} already", table.placeOf(row, name), board.name,
                earlier->second);
        board.ram = within(table.placeOf(row, ram), [&] { return parseSize(table.text(row, ram)); });
        readCell("flash", [&](std::string_view cell) { board.flash = parseSize(cell); });
        readCell("banks", [&](std::string_view cell) { board.banks = parseBanks(cell); });
        readCell("model in", [&](std::string_view cell) { board.modelIn = printable(cell); });
        readCell("description", [&](std::string_view cell) { board.description = printable(cell); });
        // Earlier releases ignored this column, so a table with other words in it must still load.
        readCell("sdk", [&](std::string_view cell) {
            for (const std::string_view known : namesOf(Sdk{})) {
                board.sdk = boardKey(known) == boardKey(cell) ? parseName<Sdk>(known, "SDK") : board.sdk;
            }
        });
        try {
            readCell("cpu", [&](std::string_view cell) { board.cpu = cpuNamed(cell); });
        } catch (const InputError& error) {
            board.problem = error.what();
        }
    }
    return boards;
}

const std::vector<Board>& builtInBoards() {
    static const std::vector<Board> boards = parseBoards(embeddedText("boards.csv"), "the built-in boards");
    return boards;
}

std::vector<Board> knownBoards(const Path& usersTable) {
    std::vector<Board> boards;
    if (!usersTable.empty()) {
        boards = parseBoards(readFile(usersTable), usersTable.string());
    }
    for (const Board& builtIn : builtInBoards()) {
        const auto own = std::ranges::find(boards, boardKey(builtIn.name),
                                           [](const Board& board) { return boardKey(board.name); });
        if (own == boards.end()) {
            boards.push_back(builtIn);
        } else if (own->problem.empty()) {
            own->cpu = own->cpu ? own->cpu : builtIn.cpu;
            own->sdk = own->sdk ? own->sdk : builtIn.sdk;
        }
    }
    return boards;
}

bool isKnownToLackNpu(std::string_view board) {
    return !board.empty() && std::ranges::count(builtInBoards(), board, &Board::name) > 0;
}

const Board& boardNamed(const std::vector<Board>& boards, std::string_view name) {
    std::vector<std::string_view> choices;
    for (const Board& board : boards) {
        if (boardKey(board.name) == boardKey(name)) {
            return board;
        }
        choices.push_back(board.name);
    }
    fail("unknown board '{}'; add it with {} FILE, or choose from {}", name, mention("boards"),
         fmt::join(choices, ", "));
}

}  // namespace arenascope
