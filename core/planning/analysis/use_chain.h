#pragma once

#include <string>
#include <vector>

#include "core/planning/plan.h"

namespace arenascope {

/// One step that needs a buffer.
struct UseLink {
    enum Kind : std::int8_t {
        Written,
        Read,
        Changed,
        Kept,  ///< The backward pass needs a forward value, or the runtime takes it that it does.
    };

    Kind kind = Read;
    StepIndex step;
    std::int32_t usesLeft = 0;  ///< The later links that need its value.
    std::string reason;         ///< A sentence; empty where the step explains itself.
};

/// Those that the runtime counts, though no kernel reads the buffer there, are links too. By rising step.
std::vector<UseLink> useChainOf(const Plan& plan, BufferId buffer);

/// Why a step of the training passes reads the buffer, in a sentence; empty for any other step.
std::string whyStepReads(const Schedule& schedule, StepIndex step, BufferId buffer);

/// "Written by conv2", "Kept for ∂conv2".
std::string linkText(const Plan& plan, const UseLink& link);

/// "1 use left".
std::string usesLeftText(std::int32_t uses);

}  // namespace arenascope
