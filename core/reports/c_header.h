#pragma once

#include <set>

#include "core/planning/plan.h"

namespace arenascope {

/// A header for C99 and C++ firmware: the bytes to set aside, the offsets, and the operators to register.
/// Its names start with the model's.
std::string planHeader(const Plan& plan);

/// The method of TFLite Micro's MicroMutableOpResolver that registers an operator: "AddConv2D" for "CONV_2D".
/// Empty for a custom operator that TFLite Micro does not ship.
std::string resolverMethod(std::string_view type);

// The parts that the header of a firmware has too.

Bytes arenaAlignmentOf(const Plan& plan);

/// The sizes of a split arena, and the code that the verdict counts on. Empty without several banks.
std::string cSplitMacros(const std::optional<Verdict>& verdict, Bytes headPart, Bytes tailPart,
                         const std::string& prefix);

/// Warns or stops a build with other kernels, which ask for other scratch and may not survive the overlaps.
std::string cKernelGuards(const Plan& plan);

std::string cOperatorMacros(const std::set<std::string>& types, const std::string& prefix);

}  // namespace arenascope
