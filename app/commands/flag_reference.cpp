#include "app/commands/flag_reference.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace arenascope {
namespace {

constexpr std::string_view ownFlags = "Options";

std::string flagLines(const CLI::App& command, std::string_view group) {
    std::string lines;
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_group() != group || option->get_positional() || option == command.get_help_ptr()) {
            continue;
        }
        const std::string value = option->get_expected_min() > 0 ? " " + option->get_type_name() : "";
        lines += fmt::format("- `{}{}`{}: {}\n", option->get_name(false, true), value,
                             option->get_required() ? " (required)" : "", option->get_description());
    }
    return lines;
}

}  // namespace

std::string flagReference(const CLI::App& program) {
    std::string text;
    for (const std::string& group : program.get_groups()) {
        if (group != ownFlags && !group.empty()) {
            text += fmt::format("## {}\n\n{}\n", group, flagLines(program, group));
        }
    }
    text += fmt::format("## Without a command\n\n{}", flagLines(program, ownFlags));
    for (const CLI::App* command : program.get_subcommands({})) {
        text += fmt::format("\n## {}\n\n{}.\n\n{}", command->get_name(), command->get_description(),
                            flagLines(*command, ownFlags));
    }
    return text;
}

}  // namespace arenascope
