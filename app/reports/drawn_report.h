#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// The content of a ".svg", ".png" or ".pdf" file with the plan's verdict and timeline. Needs no display.
std::string drawnReport(const Plan& plan, std::string_view extension);

}  // namespace arenascope
