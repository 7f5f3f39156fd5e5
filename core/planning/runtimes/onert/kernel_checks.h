#pragma once

#include "core/planning/runtimes/kernel_faults.h"

/// What onert's loader, its validators and the kernels of its `cpu` and `ggml` backends make of one operator.
namespace arenascope::onert {

/// An operator without a kernel, or with a type that its kernel lacks.
Refusal refusalOfKernelTypes(const Operands& operands);

/// A rank, an option or a quantisation that onert rejects or crashes on. The types must be ones that it
/// takes.
Refusal refusalOfKernelForm(const Operands& operands);

/// Why a kernel that takes the operator computes something else.
Refusal wrongResultOf(const Operands& operands);

/// The same where only onert's source says so, and its recorded runs showed no fault.
Refusal doubtfulResultOf(const Operands& operands);

// circle's block formats that the `ggml` backend unpacks.

}  // namespace arenascope::onert
