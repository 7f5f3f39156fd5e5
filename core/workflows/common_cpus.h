#pragma once

#include "core/planning/plan.h"

namespace arenascope {

struct SizeOnCpu {
    Device device;
    Bytes requiredBytes;
    bool estimated = false;
    bool hasUnknownSizes = false;
    std::optional<FindingKind> firstError;
    std::optional<Verdict> verdict;
};

/// What the plan's model needs on each common CPU, under the runtime as it ships. Empty if the plan names a
/// device, has no model, is of a runtime that is alike everywhere, or is far too large for a microcontroller.
std::vector<SizeOnCpu> sizesOnCommonCpus(const Plan& plan);

}  // namespace arenascope
