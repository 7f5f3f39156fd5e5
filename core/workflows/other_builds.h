#pragma once

#include "core/planning/plan.h"

namespace arenascope {

struct SizeOnBuild {
    Device device;
    Bytes requiredBytes;
    Certainty certainty = Certainty::Exact;
    std::optional<FindingKind> firstError;
    std::optional<Verdict> verdict;
};

/// The plan that the runtime makes of the same model on another device. The plan must have its model.
PlanPtr planOnBuild(const Plan& plan, const Device& device);

/// What the plan's model needs on each common CPU, under the runtime as it ships. Empty if the plan names a
/// device, has no model, is of a runtime that is alike everywhere, or is far too large for a microcontroller.
std::vector<SizeOnBuild> sizesOnCommonCpus(const Plan& plan);

/// The same for a plan that names a CPU and no SDK: the other SDKs that need more, or that go wrong.
std::vector<SizeOnBuild> sizesOnWorseSdks(const Plan& plan);

/// "arduino", or "zephyr-4.4 with cmsis-nn" where those are not the SDK's default kernels.
std::string sdkText(const Device& device);

}  // namespace arenascope
