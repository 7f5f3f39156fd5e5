#include "app/commands/command_line.h"

#include <CLI/CLI.hpp>

#include "app/commands/flag_reference.h"
#include "core/base/error.h"
#include "core/base/system/process.h"
#include "core/base/version.h"

namespace arenascope {
namespace {

ExitStatus parseAndRun(int argc, const char* const* argv) {
    CLI::App program("Shows how much memory a neural network needs on a small device, and why.",
                     "arenascope");
    program.set_version_flag("--version", fmt::format("arenascope {}", programVersion()));
    program.require_subcommand(0, 1);
    const CLI::Option* reference =
        program.add_flag("--help-markdown")->description("Print the flags of all commands as Markdown");
    std::vector<CommandEntry> entries = CommandEntry::all();
    std::ranges::sort(entries, {}, &CommandEntry::name);
    CommandFiles files;
    std::map<const CLI::App*, std::unique_ptr<Command>> commands;
    for (const CommandEntry& entry : entries) {
        CLI::App* parser = entry.name.empty() ? &program : program.add_subcommand(entry.name, entry.summary);
        Flags flags(*parser, files);
        commands[parser] = entry.make(flags);
    }
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? ExitStatus::Done : ExitStatus::BadInput;
    }
    if (reference->count() > 0) {
        fmt::print("{}", flagReference(program));
        return ExitStatus::Done;
    }
    const auto chosen = program.get_subcommands();
    require(chosen.empty() || program.parse_order().empty(),
            "the command must come first, before its options");
    const auto& command = commands[chosen.empty() ? &program : chosen.front()];
    require(command != nullptr, "name a command; --help lists them");
    files.requireUsableOutputs();
    const ExitStatus status = command->run();
    require(std::fflush(stdout) == 0, "cannot write to standard output");
    return status;
}

ExitStatus report(std::string_view message, ExitStatus status) {
    std::fflush(stdout);
    printAside("arenascope: {}\n", printable(message));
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
    prepareProcess();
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

}  // namespace arenascope
