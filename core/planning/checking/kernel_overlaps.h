#pragma once

#include <span>

#include "core/ir/operands.h"
#include "core/planning/plan.h"

namespace arenascope {

/// One build of a kernel library, as far as overlaps go. Whether an output may grow into its input depends on
/// the order in which a kernel reads and writes, so each build has its own distances.
struct OverlapRules {
    std::string_view name;  ///< "CMSIS-NN with Helium".
    bool (*serves)(const Device&) = nullptr;
    /// How far below input `slot` output 0 must start if the two share bytes; nothing if they never may.
    std::optional<Bytes> (*distance)(const Operands&, std::size_t slot) = nullptr;
    /// False for a library whose order of work is not known, so that its own kernels allow no overlap.
    bool examined = true;
    /// For the C preprocessor: true in firmware with these kernels. Empty for those that no macro announces.
    std::string buildCondition;
};

/// A QUANTIZE from uint8 to int8. No kernel library replaces it, so it may work in place on every device.
bool convertsBytes(const Operands& operands);

std::span<const OverlapRules> allOverlapRules();

const OverlapRules& overlapRulesOf(const Device& device);

/// Kernels that cannot be trusted with a plan's overlaps.
struct OverlapHazard {
    const OverlapRules* kernels = nullptr;
    StepIndex step;  ///< The first that is too close for them.

    /// "can compute wrong results on CMSIS-NN with Helium (cortex-m55, cortex-m85)".
    [[nodiscard]] std::string text() const;
};

/// The plan is sound on its own device; these are the other builds on which it is not. Needs the model.
std::vector<OverlapHazard> overlapHazards(const Plan& plan);

/// Says where a plan's overlaps are safe and where they are not; nothing if it has none and none were wanted.
std::optional<Finding> overlapFinding(const Plan& plan);

/// For a collision of a step's output with its input that other kernels would survive, a sentence that says
/// so. Empty for any other finding.
std::string blameOnKernels(const Plan& plan, const Finding& fault);

}  // namespace arenascope
