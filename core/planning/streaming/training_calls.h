#pragma once

#include "core/planning/streaming/kernel_calls.h"

namespace arenascope {

/// The calls for a step of a training plan that works on whole tensors. Throws RuledOut, with the operator's
/// name, if the portable kernels cannot do it.
std::vector<KernelCall> trainingCallsOf(const Schedule& schedule, const Step& step);

}  // namespace arenascope
