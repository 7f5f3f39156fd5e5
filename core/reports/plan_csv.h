#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// A row for each buffer, for a spreadsheet.
std::string planCsv(const Plan& plan);

}  // namespace arenascope
