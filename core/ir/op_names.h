#pragma once

#include "core/ir/operator.h"

namespace arenascope {

/// The inverse of `opName`. Any other name is that of a custom operator.
OpCode opCodeNamed(std::string_view name);

}  // namespace arenascope
