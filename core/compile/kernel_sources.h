#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/planning/instructions/cmsis_nn_instructions.h"

namespace arenascope {

/// The generated program's function that calls this kernel.
std::string_view functionName(CmsisKernel kernel);

/// The functions and types of these names, with all that they need, in an order that compiles.
std::string kernelSourcesFor(std::span<const std::string_view> names);

}  // namespace arenascope
