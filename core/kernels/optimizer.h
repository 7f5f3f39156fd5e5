#pragma once

#include <span>

#include "core/ir/training_settings.h"

namespace arenascope {

/// All spans have one length; the moments are empty for SGD.
struct UpdateCall {
    std::span<float> weights;
    std::span<const float> gradient;
    std::span<float> firstMoment;
    std::span<float> secondMoment;
    std::int64_t number = 1;  ///< 1 in the first training step.
};

void updateWeights(const TrainingFormulas& formulas, const Hyperparameters& settings, const UpdateCall& call);

}  // namespace arenascope
