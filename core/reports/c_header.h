#pragma once

#include "core/planning/plan.h"

namespace arenascope {

/// A header for C99 and C++ firmware: the bytes to set aside, the offsets, and the operators to register.
/// Its names start with the model's.
std::string planHeader(const Plan& plan);

/// The method of TFLite Micro's MicroMutableOpResolver that registers an operator: "AddConv2D" for "CONV_2D".
/// Empty for a custom operator that TFLite Micro does not ship.
std::string resolverMethod(std::string_view type);

}  // namespace arenascope
