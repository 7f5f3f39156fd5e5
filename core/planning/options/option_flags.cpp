#include "core/planning/options/option_flags.h"

#include <algorithm>
#include <cctype>

#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

/// Less what goes without saying: the default planner, and whatever a built-in board implies.
PlanOptions worthTyping(PlanOptions options) {
    const auto planner = std::exchange(options.runtime.planner, std::nullopt);
    if (!options.runtime.name || planner != plannerOf(options)) {
        options.runtime.planner = planner;
    }
    if (!options.training.trainableOps.empty()) {
        options.training.trainLayers.reset();
    }
    for (const Board& board : builtInBoards()) {
        PlanOptions brief = withoutDevice(options);
        brief.device = {board.name, std::nullopt, options.device.kernels, options.device.malloc,
                        options.device.sdk};
        // Some of the memory may be the user's own.
        for (const auto& [ram, flash] :
             {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
            brief.budget.ram = ram ? options.budget.ram : std::nullopt;
            brief.budget.flash = flash ? options.budget.flash : std::nullopt;
            if (onBoard(brief, board) == options) {
                return brief;
            }
        }
    }
    options.device.board.clear();
    if (options.device.sdkOfBoard != Sdk::Upstream) {
        options.device.sdk = options.device.sdk.value_or(options.device.sdkOfBoard);
    }
    if (!options.budget.banks.empty()) {
        options.budget.ram.reset();
    }
    return options;
}

}  // namespace

std::string shellWord(std::string_view text) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-=:,./").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, isPlain)) {
        return std::string(text);
    }
    std::string quoted = "'";
    for (const char letter : printable(text)) {
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return quoted + "'";
}

std::string shellPath(const Path& file) {
    return shellWord(file.string().starts_with('-') ? "./" + file.string() : file.string());
}

std::string flagsOf(const PlanOptions& options) {
    const PlanOptions typed = worthTyping(options);
    std::vector<std::string> flags;
    for (const Option& option : optionTable()) {
        for (const std::string& value : option.values(typed)) {
            const char joint = value.starts_with('-') ? '=' : ' ';
            flags.push_back(option.isSwitch() ? option.flag() : option.flag() + joint + shellWord(value));
        }
    }
    return fmt::format("{}", fmt::join(flags, " "));
}

}  // namespace arenascope
