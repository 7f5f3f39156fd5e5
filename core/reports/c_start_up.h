#pragma once

#include <span>

#include "core/planning/firmware/firmware.h"

// The lines of C++ with which a firmware starts TFLite Micro, for all the reports that show them.

namespace arenascope {

/// What `resourceVariablesOf` gives for each model.
std::vector<std::int64_t> resourceVariablesOfEach(const Firmware& firmware);

/// Makes an allocator from the arguments in `arena`, and starts the models on it in their order. `variables`
/// has each model's number of resource variables.
std::vector<std::string> startUpCode(std::string_view arena, std::span<const std::int64_t> variables);

/// A sentence and those lines, for a C comment that is open already. Empty if no model has resource
/// variables.
std::string cVariablesComment(std::span<const std::int64_t> variables);

/// That comment and a macro with each model's number, or nothing.
std::string cVariablesMacros(std::span<const std::int64_t> variables, const std::string& prefix);

}  // namespace arenascope
