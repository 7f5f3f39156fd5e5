#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// A row for each buffer, for a spreadsheet.
std::string planCsv(const Plan& plan);

/// A row for each claim and each release, in the order of planning.
std::string ledgerCsv(const Plan& plan);

}  // namespace arenascope
