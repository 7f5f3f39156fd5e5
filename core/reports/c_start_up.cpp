#include "core/reports/c_start_up.h"

#include <algorithm>
#include <fmt/format.h>

#include "core/planning/resource_variables.h"

namespace arenascope {

std::vector<std::int64_t> resourceVariablesOfEach(const Firmware& firmware) {
    std::vector<std::int64_t> variables(firmware.plans.size());
    std::ranges::transform(firmware.plans, variables.begin(),
                           [](const PlanPtr& plan) { return resourceVariablesOf(plan->schedule); });
    return variables;
}

std::vector<std::string> startUpCode(std::string_view arena, std::span<const std::int64_t> variables) {
    std::vector<std::string> lines{
        fmt::format("auto* allocator = tflite::MicroAllocator::Create({});", arena)};
    for (std::size_t model = 0; model < variables.size(); ++model) {
        const std::string number = variables.size() > 1 ? std::to_string(model + 1) : "";
        // Models that were given one table would share the variables of the same name.
        if (variables[model] > 0) {
            lines.push_back(
                fmt::format("auto* variables{} = tflite::MicroResourceVariables::Create(allocator, {});",
                            number, variables[model]));
        }
        lines.push_back(
            fmt::format("tflite::MicroInterpreter interpreter{0}(model{0}, resolver, allocator{1});", number,
                        variables[model] > 0 ? ", variables" + number : ""));
        lines.push_back(fmt::format("interpreter{}.AllocateTensors();", number));
    }
    return lines;
}

std::string cVariablesComment(std::span<const std::int64_t> variables) {
    if (std::ranges::all_of(variables, [](std::int64_t count) { return count == 0; })) {
        return {};
    }
    std::string comment =
        " * AllocateTensors fails unless the firmware makes a table of resource variables. The arena's size "
        "has\n"
        " * room for it:\n *\n";
    for (const std::string& line : startUpCode("arena, sizeof arena", variables)) {
        comment += fmt::format(" *     {}\n", line);
    }
    return comment;
}

std::string cVariablesMacros(std::span<const std::int64_t> variables, const std::string& prefix) {
    std::string macros;
    for (std::size_t model = 0; model < variables.size(); ++model) {
        if (variables[model] > 0) {
            macros +=
                fmt::format("#define {}{}_RESOURCE_VARIABLE_COUNT {}\n", prefix,
                            variables.size() > 1 ? fmt::format("_MODEL{}", model + 1) : "", variables[model]);
        }
    }
    return macros.empty() ? "" : fmt::format("\n/*\n{} */\n{}", cVariablesComment(variables), macros);
}

}  // namespace arenascope
