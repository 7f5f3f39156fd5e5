#pragma once

#include <QString>

#include "core/planning/plan.h"

namespace arenascope::testing {

/// A wake word's memory: it averages its input with the three before, which a variable holds.
ModelPtr streamingModel();

PlanOptions compiledOptions(KernelLibrary kernels = KernelLibrary::Reference, Cpu cpu = Cpu::CortexM4,
                            bool takesRows = false);

/// Builds the C files of the folder with the host's compiler, strictly and with the sanitizers, and runs the
/// program. Gives what went wrong; empty if it ended with 0.
QString failureOfCProgram(const QString& folder);

}  // namespace arenascope::testing
