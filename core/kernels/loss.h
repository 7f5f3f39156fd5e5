#pragma once

#include <span>

#include "core/ir/training_settings.h"

namespace arenascope {

struct LossCall {
    std::int64_t samples = 1;
    std::int64_t classes = 1;  ///< The prediction's last dimension.
    std::span<const float> prediction;
    std::span<const float> target;  ///< Shaped as the prediction; class numbers arrive one-hot.
    std::span<float> sampleLosses;  ///< Written if not empty.
    std::span<float> gradient;      ///< Written if not empty; times TrainingFormulas::gradientScale.
};

/// The sum of the samples' losses, not scaled.
double computeLoss(const TrainingFormulas& formulas, const LossCall& call);

}  // namespace arenascope
