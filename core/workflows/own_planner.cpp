#include "core/workflows/own_planner.h"

#include "core/base/system/shell_command.h"
#include "core/formats/arena_csv.h"
#include "core/planning/options/option_flags.h"
#include "core/planning/placement.h"

namespace arenascope {
namespace {

/// Whether the command had that placeholder.
bool fillIn(std::string& command, std::string_view placeholder, const Path& file) {
    const std::string word = shellPath(file);
    bool found = false;
    for (std::size_t at = 0; (at = command.find(placeholder, at)) != std::string::npos; at += word.size()) {
        command.replace(at, placeholder.size(), word);
        found = true;
    }
    return found;
}

std::string answerOf(const PlannerCommand& command, const std::string& problem, const std::stop_token& stop) {
    bool writesFile = false;
    const auto line = [&](const Path& input, const Path& output) {
        std::string filled = command.text;
        fillIn(filled, "{input}", input);
        writesFile = fillIn(filled, "{output}", output);
        return filled;
    };
    // An answer may repeat the problem's columns, and the folder holds the problem too.
    const Bytes limit = std::max(Bytes(std::int64_t{64} << 20), Bytes(problem.size()) * 4);
    const ShellAnswer answer = runShellCommand({"the planner command", line, problem, limit}, stop);
    require(!writesFile || answer.written, "the planner command did not write its {{output}}");
    return writesFile ? answer.written.value_or("") : answer.printed;
}

}  // namespace

PlanPtr withOffsetsFrom(const Plan& plan, const Path& file, std::string_view arena) {
    IndexedVector<BufferId, Bytes> offsets = plan.offsets;
    readArenaOffsets(readFile(file), file.string(), plan.schedule, plannedArenaNamed(plan.schedule, arena),
                     offsets);
    return withOffsets(plan, std::move(offsets));
}

PlanPtr withPlanner(const Plan& plan, const PlannerCommand& command, const std::stop_token& stop) {
    require(!trimmed(command.text).empty(), "the planner command is empty");
    IndexedVector<BufferId, Bytes> offsets = plan.offsets;
    for (const ArenaIndex arena : plannedArenas(plan.schedule)) {
        readArenaOffsets(answerOf(command, arenaCsv(plan.schedule, arena), stop),
                         "the planner command's output", plan.schedule, arena, offsets);
    }
    return withOffsets(plan, std::move(offsets));
}

}  // namespace arenascope
