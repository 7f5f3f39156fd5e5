#pragma once

#include <cstdio>
#include <fmt/format.h>
#include <memory>

#include "app/commands/flags.h"

namespace arenascope {

enum class ExitStatus : std::int8_t { Done = 0, CheckFailed = 1, BadInput = 2 };

/// A command declares its flags when it is constructed, and runs after they are parsed.
class Command {
public:
    virtual ~Command() = default;
    virtual ExitStatus run() = 0;
};

/// One constant of this type in a command's file adds the command to the program.
struct CommandEntry {
    using Factory = std::unique_ptr<Command> (*)(Flags&);

    /// The command with an empty name runs when no other is named.
    CommandEntry(std::string name, std::string summary, Factory make);

    static std::vector<CommandEntry>& all();

    std::string name;
    std::string summary;
    Factory make;
};

template <typename Concrete>
std::unique_ptr<Command> makeCommand(Flags& flags) {
    return std::make_unique<Concrete>(flags);
}

/// Prints to standard error. A note that is lost is no reason to lose the work, so it never fails.
template <typename... Args>
void printAside(fmt::format_string<Args...> text, Args&&... args) {
    std::fputs(fmt::format(text, std::forward<Args>(args)...).c_str(), stderr);
}

}  // namespace arenascope
