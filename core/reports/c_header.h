#pragma once

#include <set>
#include <span>

#include "core/planning/plan.h"

namespace arenascope {

/// A header for C99 and C++ firmware: the bytes to set aside, the offsets, and what TFLite Micro must be
/// given. Its names start with the model's.
std::string planHeader(const Plan& plan);

/// The method of TFLite Micro's MicroMutableOpResolver that registers an operator: "AddConv2D" for "CONV_2D".
/// Empty for a custom operator that TFLite Micro does not ship.
std::string resolverMethod(std::string_view type);

// The parts that the header of a firmware has too.

Bytes arenaAlignmentOf(const Plan& plan);

/// The sizes of a split arena, and the code that the verdict counts on. Empty without several banks.
std::string cSplitMacros(const std::optional<Verdict>& verdict, Bytes headPart, Bytes tailPart,
                         std::span<const std::int64_t> variables, const std::string& prefix);

/// Whether the plan's size is one to set aside. That of a yardstick holds only with its own offsets.
bool givesArenaSize(const PlanOptions& options);

/// Stops a build whose kernels may not survive the overlaps, and any build of TFLite Micro if the plan is for
/// another runtime.
std::string cKernelGuards(const Plan& plan);

std::string cOperatorMacros(const std::set<std::string>& types, const std::string& prefix);

}  // namespace arenascope
