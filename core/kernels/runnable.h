#pragma once

#include <optional>
#include <string>

#include "core/kernels/kernel.h"

namespace arenascope {

/// Control flow and resource variables, which an execution carries out itself.
inline bool runsWithoutKernel(OpCode code) {
    using enum OpCode;
    return isOneOf(
        code, {ASSIGN_VARIABLE, CALL, CALL_ONCE, IF, READ_VARIABLE, STABLEHLO_COMPOSITE, VAR_HANDLE, WHILE});
}

/// Why no kernel takes these operands, as far as their kinds tell. It reads no values.
std::optional<std::string> refusalToRun(const Operands& operands);

/// The same, but it also prepares the kernel, without its weights, to learn whether it has these types.
std::optional<std::string> refusalToPrepare(const Operands& operands);

}  // namespace arenascope
