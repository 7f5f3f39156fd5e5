#pragma once

#include "core/planning/plan.h"

// Offsets from a planner of the user's own. The same checker judges them as it does ours.

namespace arenascope {

/// A shell command that reads `arenaCsv` from its standard input, or from the file that stands for {input},
/// and writes offsets to its standard output, or to {output}. Only the user may give
/// one: it is no plan option, so that no file can make us run a program.
struct PlannerCommand {
    std::string text;

    bool operator==(const PlannerCommand&) const = default;
};

/// The plan with one arena's offsets from a CSV file. The name may be empty if there is only one arena.
PlanPtr withOffsetsFrom(const Plan& plan, const Path& file, std::string_view arena);

/// The plan with all its arenas filled by the command, which runs once for each.
PlanPtr withPlanner(const Plan& plan, const PlannerCommand& command, const std::stop_token& stop = {});

}  // namespace arenascope
