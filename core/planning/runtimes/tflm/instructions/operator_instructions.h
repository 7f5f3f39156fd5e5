#pragma once

#include "core/devices/device.h"
#include "core/ir/operands.h"

namespace arenascope::tflm {

/// Whether its kernels have been measured on a CPU with the same vector instructions.
bool hasMeasuredKernels(const Device& device);

/// An estimate for one call of an operator, with the interpreter's share and without the graphs that it
/// calls. Nothing where the device, the operator or its types have not been measured.
std::optional<std::int64_t> instructionsOf(Operands operands, const Device& device);

}  // namespace arenascope::tflm
