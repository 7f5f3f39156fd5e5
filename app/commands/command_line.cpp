#include "app/commands/command_line.h"

#include <CLI/CLI.hpp>
#include <csignal>

#include "core/base/numbers.h"

namespace arenascope {
namespace {

ExitStatus parseAndRun(int argc, const char* const* argv) {
    CLI::App program("Shows how much memory a neural network needs on a small device, and why.",
                     "arenascope");
    program.set_version_flag("--version", "arenascope " ARENASCOPE_VERSION);
    program.require_subcommand(0, 1);
    std::vector<CommandEntry> entries = CommandEntry::all();
    std::ranges::sort(entries, {}, &CommandEntry::name);
    std::map<const CLI::App*, std::unique_ptr<Command>> commands;
    for (const CommandEntry& entry : entries) {
        CLI::App* parser = entry.name.empty() ? &program : program.add_subcommand(entry.name, entry.summary);
        Flags flags(*parser);
        commands[parser] = entry.make(flags);
    }
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput;
    }
    const auto chosen = program.get_subcommands();
    require(chosen.empty() || program.parse_order().empty(),
            "the command must come first, before its options");
    const auto& command = commands[chosen.empty() ? &program : chosen.front()];
    require(command != nullptr, "name a command; --help lists them");
    const ExitStatus status = command->run();
    require(std::fflush(stdout) == 0, "cannot write to standard output");
    return status;
}

ExitStatus report(std::string_view message, ExitStatus status) {
    std::fflush(stdout);
    fmt::print(stderr, "arenascope: {}\n", printable(message));
    return status;
}

}  // namespace

CommandEntry::CommandEntry(std::string name, std::string summary, Factory make)
    : name(std::move(name)), summary(std::move(summary)), make(make) {
    all().push_back(*this);
}

std::vector<CommandEntry>& CommandEntry::all() {
    static std::vector<CommandEntry> entries;
    return entries;
}

ExitStatus runCommandLine(int argc, const char* const* argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // A file size limit becomes a write error, like a full disk.
    try {
        return parseAndRun(argc, argv);
    } catch (const RunError& error) {
        return report(error.what(), ExitStatus::CheckFailed);
    } catch (const std::bad_alloc&) {
        return report("out of memory", ExitStatus::BadInput);
    } catch (const std::exception& error) {
        return report(error.what(), ExitStatus::BadInput);
    }
}

void Flags::toggle(const std::string& name, bool& value, const std::string& help) {
    command_->add_flag(name, value, help)->group(group_);
}

void Flags::value(const std::string& name, const std::string& placeholder, const Setter& set,
                  const std::string& help, Presence presence) {
    const Setter named = [name, set](const std::string& text) { within(name, [&] { set(text); }); };
    command_->add_option_function(name, named, help)
        ->type_name(placeholder)
        ->required(presence == Required)
        ->group(group_);
}

void Flags::repeated(const std::string& name, const std::string& placeholder, const Setter& add,
                     const std::string& help) {
    const auto addAll = [name, add](const CLI::results_t& texts) {
        within(name, [&] { std::ranges::for_each(texts, add); });
        return true;
    };
    command_->add_option(name, CLI::callback_t(addAll), help)
        ->type_name(placeholder)
        ->take_all()
        ->group(group_);
}

void Flags::path(const std::string& name, Path& value, const std::string& help, Presence presence) {
    this->value(
        name, "PATH", [&value](const std::string& text) { value = text; }, help, presence);
}

void Flags::paths(const std::string& name, std::vector<Path>& values, const std::string& help) {
    repeated(
        name, "PATH", [&values](const std::string& text) { values.emplace_back(text); }, help);
}

void Flags::size(const std::string& name, std::optional<Bytes>& value, const std::string& help) {
    this->value(
        name, "SIZE", [&value](const std::string& text) { value = parseSize(text); }, help);
}

void Flags::count(const std::string& name, std::optional<std::int32_t>& value, std::int32_t least,
                  const std::string& help) {
    const auto set = [&value, least](const std::string& text) {
        value = parseNumber<std::int32_t>(text);
        require(*value >= least, "{} is too small; the least is {}", *value, least);
    };
    this->value(name, "N", set, help);
}

void Flags::number(const std::string& name, std::optional<double>& value, const std::string& help) {
    this->value(
        name, "X", [&value](const std::string& text) { value = parseNumber<double>(text); }, help);
}

}  // namespace arenascope
