#pragma once

#include <string>

#include "core/planning/plan.h"

namespace arenascope {

/// The C of a compiled plan that has its model. Its public names start with `name`, and it includes `header`.
std::string cProgramSource(const Plan& plan, const std::string& name, const std::string& header);

}  // namespace arenascope
