#pragma once

#include <QString>
#include <variant>

#include "core/workflows/open_plan.h"

namespace arenascope {

/// What the open plan is compared with: itself under another runtime or planner, a kept plan, or a file.
using CompareBase = std::variant<Runtime, Planner, PlanPtr, Path>;

/// The runtimes, if the plan has a model, and the planners. The most telling one comes first.
std::vector<CompareBase> usualBases(const Plan& open);

QString baseTitle(const CompareBase& base);

/// `options` are those that the user chose for the open plan.
PlanPtr planOfBase(const CompareBase& base, const OpenedPlan& open, PlanOptions options,
                   const std::stop_token& stop);

}  // namespace arenascope
