#include "app/commands/plan_flags.h"

#include "core/formats/training_config.h"
#include "core/planning/options/option_changes.h"
#include "core/planning/options/runtime_traits.h"

namespace arenascope {
namespace {

/// The option's own help, and the runtimes that have it if not all do.
std::string helpOf(const Option& option) {
    std::vector<std::string_view> runtimes;
    for (const RuntimeTraits& runtime : allRuntimes()) {
        if (option.onlySomeRuntimes && hasOption(runtime.runtime, option)) {
            runtimes.push_back(nameOf(runtime.runtime));
        }
    }
    return runtimes.empty() ? std::string(option.help)
                            : fmt::format("{} ({})", option.help, fmt::join(runtimes, ", "));
}

void declareOption(Flags& flags, const Option& option, PlanOptions& options) {
    const Flags::Setter set = [&option, &options](const std::string& text) { option.set(options, text); };
    const std::string example(option.example);
    if (const auto* member = std::get_if<OptionMember<bool>>(&option.field)) {
        flags.toggle(option.flag(), (*member)(options), helpOf(option));
    } else if (const auto* choice = std::get_if<OptionChoice>(&option.field)) {
        flags.value(option.flag(), fmt::to_string(fmt::join(choice->names, "|")), set, helpOf(option));
    } else if (const auto* operators = std::get_if<OptionMember<TrainableOps>>(&option.field)) {
        // Only a command line may name a file here; a lesson or a saved plan may not.
        const auto read = [&list = (*operators)(options), &files = flags.files()](const std::string& text) {
            list = parseTrainableOps(text);
            files.addInput(text);
        };
        flags.value(option.flag(), example, read, helpOf(option));
    } else if (option.isRepeated()) {
        flags.repeated(option.flag(), example, set, helpOf(option));
    } else {
        flags.value(option.flag(), example, set, helpOf(option));
    }
}

}  // namespace

std::shared_ptr<const Path> declarePlanFlags(Flags& flags, PlanOptions& options) {
    const auto boardTable = std::make_shared<Path>();
    flags.group(fmt::format("{} options", nameOf(OptionGroup::Device)));
    flags.input("--boards", *boardTable, "A CSV table of your own boards");
    for (const Option& option : optionTable()) {
        flags.group(fmt::format("{} options", nameOf(option.group)));
        declareOption(flags, option, options);
    }
    flags.group("Options");
    flags.afterParsing([&options, boardTable] { options = onNamedBoard(options, *boardTable); });
    return boardTable;
}

void declarePlannerCommand(Flags& flags, std::optional<PlannerCommand>& command) {
    flags.value(
        "--planner-command", "COMMAND",
        [&command](const std::string& text) { command = PlannerCommand{text}; },
        "Your own planner: a shell command that reads MiniMalloc's CSV and prints id,offset");
}

}  // namespace arenascope
