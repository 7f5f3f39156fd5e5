#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/commands/command_files.h"
#include "core/base/names.h"

namespace CLI {
class App;
}

namespace arenascope {

/// A command's view of CLI11, whose header is too slow to compile in every command's file.
/// A name without dashes is a positional argument.
class Flags {
public:
    enum Presence : std::int8_t { Optional, Required };
    using Setter = std::function<void(const std::string&)>;

    Flags(CLI::App& command, CommandFiles& files) : command_(&command), files_(&files) {}

    /// Filled as the flags are parsed, and alive as long as the command.
    [[nodiscard]] CommandFiles& files() const { return *files_; }

    /// Flags declared later stand under this heading in the help.
    void group(std::string heading) { group_ = std::move(heading); }

    /// Runs once all flags are parsed, before the command does. A command may have one such action.
    void afterParsing(const std::function<void()>& action);

    void toggle(const std::string& name, bool& value, const std::string& help);
    void value(const std::string& name, const std::string& placeholder, const Setter& set,
               const std::string& help, Presence presence = Optional);
    void repeated(const std::string& name, const std::string& placeholder, const Setter& add,
                  const std::string& help);

    /// A command line with an output that cannot be used is refused before the command runs.
    void input(const std::string& name, Path& value, const std::string& help, Presence presence = Optional);
    void inputs(const std::string& name, std::vector<Path>& values, const std::string& help);
    void output(const std::string& name, Path& value, const std::string& help, Presence presence = Optional);
    void outputs(const std::string& name, std::vector<Path>& values, const std::string& help);
    void outputFolder(const std::string& name, Path& value, const std::string& help);
    void path(const std::string& name, Path& value, const std::string& help);  ///< None of these.

    void size(const std::string& name, std::optional<Bytes>& value, const std::string& help);
    void count(const std::string& name, std::optional<std::int32_t>& value, std::int32_t least,
               const std::string& help);
    void number(const std::string& name, std::optional<double>& value, const std::string& help);

    /// `--what`, with one of the enum's names.
    template <NamedEnum Enum>
    void choice(const std::string& what, auto& target, const std::string& help) {
        const auto set = [&target, what](const std::string& word) { target = parseName<Enum>(word, what); };
        value("--" + what, fmt::to_string(fmt::join(namesOf(Enum{}), "|")), set, help);
    }

private:
    CLI::App* command_;
    CommandFiles* files_;
    std::string group_ = "Options";
};

}  // namespace arenascope
