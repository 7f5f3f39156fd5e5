#pragma once

#include <functional>

#include "core/planning/plan.h"

namespace arenascope {

/// What a model or a firmware needs of one build of TFLite Micro.
struct BuildNeed {
    Bytes arena;
    Bytes headPart;
    Bytes tailPart;
    std::string error;  ///< Why it does not run right there; empty if it does.
};

/// Gives nothing where the need cannot be told, as for a plan without its model.
using NeedOnBuild = std::function<std::optional<BuildNeed>(const Device&)>;

std::string firstErrorOf(const Plan& plan);

/// The lines that follow a header's sizes, and make them right in the build that includes it: they give that
/// build's sizes, or stop it with #error. Where macros cannot tell two builds apart, the larger size counts.
std::string cSizesOfBuilds(const DeviceOptions& device, const BuildNeed& own, const NeedOnBuild& needOn,
                           const std::string& prefix, bool hasSplitSizes);

}  // namespace arenascope
